"""Readers' reports: waiting, being answered, and resolved."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import get_args

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from claimlight.desk.reports import Label, Reported
from claimlight.editor.context import download, search_and_page, services
from claimlight.editor.fact_check_form import Fields, new_fields, written
from claimlight.errors import InputError
from claimlight.matching.message import Message
from claimlight.results import evidence_of
from claimlight.tables.writing import write_records

pages = Blueprint("queue", __name__)

# The rest wait for the next visit.
COPIES_SHOWN = 30


class OppositeError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "a ticked message seems to say the opposite of the claim, yet both would get this "
            "rating. Write the claim as the message has it, and rate that"
        )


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
    _delete([report_id])
    flash("Deleted. If its fact-check's claim quotes the message, edit that in the library.")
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
        "rumour.html",
        copies=copies,
        ticked=ticked,
        fields=fields,
        fault=fault,
        check=check,
        evidence=evidence_of(check),
        may_overrule=isinstance(fault, OppositeError),
    )


def _decide(copies: list[Reported]) -> str:
    """Does what the pressed button says, and returns what to tell the editor."""
    if not copies:
        raise InputError("tick at least one message")
    ids, decision = [copy.id for copy in copies], request.form.get("decision", "answer")
    if decision == "delete":
        _delete(ids)
        return "Deleted."
    if label := next((label for label in get_args(Label) if label == decision), None):
        services().reports.resolve(ids, label=label)
        return "Closed without a fact-check."
    messages = [copy.text for copy in copies]
    entry = written(request.form, messages)
    opposed = (services().checker._opposes(text, entry.claim) for text in messages)
    if not request.form.get("is_same") and any(opposed):
        raise OppositeError
    entry_id = services().library.save(entry)
    services().reports.resolve(ids, fact_check_id=entry_id)
    return _outcome(messages, entry_id)


def _outcome(messages: list[str], entry_id: int) -> str:
    """Checking the messages also has the change indexed before a reader needs it."""
    checks = services().checker.check_all(messages)
    if missed := sum(entry_id not in (one.id for one in evidence_of(check)) for check in checks):
        return f"Saved as fact-check {entry_id}, but {missed} of the messages do not get it."
    return f"Saved as fact-check {entry_id}. The next reader gets this answer."


def _delete(ids: list[int]) -> None:
    """The message also goes from the wordings of the fact-check that answered it."""
    library = services().library
    for text, entry_id in set(services().reports.delete(ids)):
        with suppress(InputError):
            entry, letters = library.get(entry_id or 0), Message(text).letters.text
            kept = (one for one in entry.wordings if Message(one).letters.text != letters)
            library.save(replace(entry, wordings=tuple(kept)))
