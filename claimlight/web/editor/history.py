"""Show who changed what and when, and revert it."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from claimlight.desk.fact_check_form import fields_of
from claimlight.library.merging import Change
from claimlight.web.editor.context import desk, done, search_and_page

pages = Blueprint("history", __name__, url_prefix="/history")

_BOOKKEEPING = "id", "version", "revised", "is_edited", "source_id", "language", "origin"


@pages.get("")
def acts() -> str:
    return render_template("history.html", page=desk().history.newest(*search_and_page()))


@pages.get("/<int:act_id>")
def act(act_id: int) -> str:
    history = desk().history
    past, page = history.get(act_id), history.changes(act_id, search_and_page()[1])
    return render_template("act.html", act=past, page=page)


@pages.post("/<int:act_id>/revert")
def revert(act_id: int) -> ResponseReturnValue:
    with desk().act(f"Reverted change {act_id}"):
        undone, kept, reopened = desk().history.revert(act_id)
    message = f"Changes to fact-checks undone: {undone:,}. Reports back in the queue: {reopened:,}."
    if kept:
        message = (
            f"Changes to fact-checks undone: {undone:,}. "
            f"Left alone, as they have changed since: {kept:,}. "
            "To undo those too, revert the later change first."
        )
    return done(message, ".acts")


@pages.app_template_global()
def differences(change: Change) -> list[tuple[str, str, str]]:
    """Each field that an update changed, with its old and new values."""
    if not (change.old and change.new):
        return []
    old, new = fields_of(change.old), fields_of(change.new)
    return [
        (one, old[one], new[one]) for one in old if old[one] != new[one] and one not in _BOOKKEEPING
    ]
