"""Readers' reports: waiting, being answered, and resolved."""

from functools import partial
from typing import get_args

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from claimlight.desk.editing import RESOLVED_MEANWHILE, OppositeError, StaleError, answers_of
from claimlight.desk.fact_check_form import Fields
from claimlight.desk.reports import Label, Reported
from claimlight.errors import InputError
from claimlight.results import evidence_of
from claimlight.storage.schema import sources
from claimlight.tables.writing import write_records
from claimlight.web.editor.context import (
    desk,
    done,
    download,
    new_fields,
    refuse_a_resumed_form,
    remember_the_publisher,
    search_and_page,
    services,
)
from claimlight.web.editor.library import draft_as_a_new_fact_check
from claimlight.web.pages import as_a_picture

pages = Blueprint("queue", __name__)

# The rest wait for the next visit.
COPIES_SHOWN = 30
GONE = "that rumour has left the queue; another editor may have resolved it"


@pages.get("/", strict_slashes=False)
def waiting() -> str:
    unanswered = sum(day.unanswered for day in desk().counts.by_day(7))
    page = desk().reports.queue(*search_and_page())
    failing = desk().sources.all(sources.c.has_failed)
    return render_template("queue.html", page=page, unanswered=unanswered, failing=failing)


@pages.get("/queue/<rumour>")
def rumour(rumour: str) -> str:
    if not (copies := _copies(rumour)):
        raise NotFound(GONE)
    return _rumour_page(
        copies,
        [copy.id for copy in copies],
        new_fields("" if copies[0].is_a_photo else copies[0].text),
    )


@pages.post("/queue/<rumour>")
def decide(rumour: str) -> ResponseReturnValue:
    ids = request.form.getlist("report", type=int)
    try:
        refuse_a_resumed_form()
        ticked = [copy for copy in _copies(rumour) if copy.id in ids]
        if len(ticked) < len({*ids}):
            raise StaleError(RESOLVED_MEANWHILE)
        return done(_decide(ticked), ".waiting")
    except InputError as error:
        if not (copies := _copies(rumour)):
            return draft_as_a_new_fact_check(f"{GONE}. Your draft is below")
        return _rumour_page(copies, ids, request.form, error), 400


@pages.get("/reports/<int:report_id>.jpg")
def picture(report_id: int) -> Response:
    return as_a_picture(desk().reports.picture(report_id))


@pages.get("/resolved")
def resolved() -> str:
    return render_template("resolved.html", page=desk().reports.resolved(*search_and_page()))


@pages.post("/resolved/<int:report_id>/delete")
def delete(report_id: int) -> ResponseReturnValue:
    desk().delete_reports([report_id])
    message = "Deleted. If its fact-check's claim quotes the message, edit that in the library."
    return done(message, ".resolved")


@pages.get("/resolved.csv")
def export() -> Response:
    labelled = desk().reports.labelled().items()
    records = ({"text": text, "label": label} for text, label in labelled)
    return download(
        "reports.csv", partial(write_records, header=["text", "label"], records=records)
    )


def _copies(rumour: str) -> list[Reported]:
    return desk().reports.copies(rumour)[:COPIES_SHOWN] if rumour.isalnum() else []


def _rumour_page(
    copies: list[Reported], ticked: list[int], fields: Fields, fault: InputError | None = None
) -> str:
    check = services().checker.check(copies[0].text)
    return render_template(
        "rumour.html",
        copies=copies,
        ticked=ticked,
        fields=fields,
        fault=fault,
        check=check,
        evidence=evidence_of(check),
        answers=answers_of(check),
        may_overrule=isinstance(fault, OppositeError),
    )


def _decide(copies: list[Reported]) -> str:
    """Does what the pressed button says, and returns what to tell the editor."""
    if not copies:
        raise InputError(
            "tick at least one message; another editor may have resolved those that you ticked"
        )
    if known_id := request.form.get("answer_with", type=int):
        desk().answer_with(copies, known_id)
        return f"Answered with fact-check {known_id}."
    ids, decision = [copy.id for copy in copies], request.form.get("decision", "answer")
    if decision == "delete":
        desk().delete_reports(ids)
        return "Deleted."
    if label := next((label for label in get_args(Label) if label == decision), None):
        desk().close(copies, label)
        return "Closed without a fact-check."
    entry_id, missed = desk().answer(copies, request.form, bool(request.form.get("is_same")))
    remember_the_publisher()
    if missed:
        return f"Saved as fact-check {entry_id}, but {missed} of the messages do not get it."
    return f"Saved as fact-check {entry_id}. The next reader gets this answer."
