"""Readers' reports: waiting, being answered, and resolved."""

from functools import partial
from typing import get_args

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from claimlight.desk.reports import Label, Reported
from claimlight.editor.context import download, search_and_page, services
from claimlight.editor.fact_check_form import Fields, new_fields, written
from claimlight.errors import InputError
from claimlight.tables.writing import write_records

pages = Blueprint("queue", __name__)

# The rest wait for the next visit.
COPIES_SHOWN = 30


@pages.get("/", strict_slashes=False)
def waiting() -> str:
    return render_template("queue.html", page=services().reports.queue(*search_and_page()))


@pages.get("/queue/<rumour>")
def rumour(rumour: str) -> str:
    copies = _copies(rumour)
    return _rumour_page(copies, [copy.id for copy in copies], new_fields(copies[0].text))


@pages.post("/queue/<rumour>")
def decide(rumour: str) -> ResponseReturnValue:
    copies, ids = _copies(rumour), request.form.getlist("report", type=int)
    try:
        flash(_decide([copy for copy in copies if copy.id in ids]))
    except InputError as error:
        return _rumour_page(copies, ids, request.form, error), 400
    return redirect(url_for(".waiting"), 303)


@pages.get("/resolved")
def resolved() -> str:
    return render_template("resolved.html", page=services().reports.resolved(*search_and_page()))


@pages.post("/resolved/<int:report_id>/delete")
def delete(report_id: int) -> ResponseReturnValue:
    services().reports.delete([report_id])
    flash("Deleted. If its fact-check quotes the message, you can edit that in the library.")
    return redirect(url_for(".resolved"), 303)


@pages.get("/resolved.csv")
def export() -> Response:
    labelled = services().reports.labelled().items()
    records = ({"text": text, "label": label} for text, label in labelled)
    return download(
        "reports.csv", partial(write_records, header=["text", "label"], records=records)
    )


def _copies(rumour: str) -> list[Reported]:
    if not (rumour.isalnum() and (copies := services().reports.copies(rumour))):
        raise NotFound("that rumour has left the queue; another editor may have resolved it")
    return copies[:COPIES_SHOWN]


def _rumour_page(
    copies: list[Reported], ticked: list[int], fields: Fields, fault: InputError | None = None
) -> str:
    check = services().checker.check(copies[0].text)
    return render_template(
        "rumour.html", copies=copies, ticked=ticked, fields=fields, fault=fault, check=check
    )


def _decide(copies: list[Reported]) -> str:
    """Does what the pressed button says, and returns what to tell the editor."""
    if not copies:
        raise InputError("tick at least one message")
    ids, decision = [copy.id for copy in copies], request.form.get("decision", "answer")
    if decision == "delete":
        return f"Deleted {services().reports.delete(ids)} reports."
    if label := next((label for label in get_args(Label) if label == decision), None):
        services().reports.resolve(ids, label=label)
        return "Closed without a fact-check."
    messages = [copy.text for copy in copies]
    entry_id = services().library.save(written(request.form, messages))
    services().reports.resolve(ids, fact_check_id=entry_id)
    return _outcome(messages, entry_id)


def _outcome(messages: list[str], entry_id: int) -> str:
    missed = sum(
        not any(one.id == entry_id for claim in check.claims for one in claim.evidence)
        for check in services().checker.check_all(messages)
    )
    if missed:
        return (
            f"Saved as fact-check {entry_id}, but {missed} of the {len(messages)} messages state "
            "nothing that matches it. A reader who sends the claim itself gets this answer."
        )
    return f"Saved as fact-check {entry_id}. The next reader gets this answer."
