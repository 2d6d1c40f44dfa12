"""Search, write, edit, remove and export fact-checks."""

from functools import partial

from flask import Blueprint, Response, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from claimlight.desk.editing import StaleError, rewordings_of
from claimlight.desk.fact_check_form import Fields, fields_of
from claimlight.errors import InputError
from claimlight.library import exporting
from claimlight.library.entry import FactCheck
from claimlight.results import Evidence, evidence_of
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

pages = Blueprint("library", __name__, url_prefix="/library")


@pages.get("")
def search() -> str:
    text, number = search_and_page()
    page, backlog = desk().library.newest(text, number), services().parts.search().backlog
    near = _near(text) if not page.total else []
    return render_template("library.html", page=page, near=near, backlog=backlog)


@pages.route("/new", methods=["GET", "POST"])
@pages.route("/<int:entry_id>", methods=["GET", "POST"])
def edit(entry_id: int | None = None) -> ResponseReturnValue:
    if request.method != "POST":
        old = None if entry_id is None else desk().library.get(entry_id)
        return _form(old, fields_of(old) if old else new_fields())
    try:
        refuse_a_resumed_form()
        saved = desk().write(request.form, entry_id)
    except InputError as error:
        return _refused(entry_id, error)
    if entry_id is None:
        remember_the_publisher()
    explanations = "explanation", "translated_explanation"
    if any(request.form.get(name, "").strip() and not vars(saved)[name] for name in explanations):
        flash("The explanation in the other language was for the old rating, and has been cleared.")
    return done(f"Saved as fact-check {saved.id}.", ".search")


@pages.post("/<int:entry_id>/missed")
def missed(entry_id: int) -> str:
    entry = desk().library.get(entry_id)
    return render_template(
        "missed.html", entry=entry, tried=rewordings_of(entry, services().prober.probe)
    )


@pages.post("/<int:entry_id>/wordings")
def add_wording(entry_id: int) -> ResponseReturnValue:
    desk().add_wording(entry_id, request.form.get("wording", ""))
    return done(f"Added the wording to fact-check {entry_id}.", ".edit", entry_id=entry_id)


@pages.post("/<int:entry_id>/remove")
def remove(entry_id: int) -> ResponseReturnValue:
    desk().remove(entry_id, request.form.get("version"))
    message = f"Removed fact-check {entry_id}. Any report that it answered is back in the queue."
    return done(message, ".search")


@pages.get("/export.<any(xlsx, csv, jsonl):suffix>")
def export(suffix: str) -> Response:
    return download(f"library.{suffix}", partial(exporting.export, desk().library.entries()))


def draft_as_a_new_fact_check(fault: str) -> ResponseReturnValue:
    """Keep a draft whose subject has gone."""
    return _form(None, request.form, fault=fault, action=url_for("editor.library.edit")), 409


def _refused(entry_id: int | None, error: InputError) -> ResponseReturnValue:
    now = next(iter(desk().library.entries([entry_id or 0])), None)
    if entry_id and not now:
        return draft_as_a_new_fact_check("that fact-check has been removed. Your draft is below")
    if not (now and isinstance(error, StaleError)):
        return _form(now, request.form, fault=error), 400
    # The editor has now seen the other's version, so saving again replaces it.
    draft = request.form.to_dict() | {"version": now.version}
    differing = {
        name: value
        for name, value in fields_of(now).items()
        if value.split() != draft.get(name, value).split()
    }
    return _form(now, draft, fault=error, differing=differing), 409


def _form(entry: FactCheck | None, fields: Fields, **more: object) -> str:
    if entry:
        sources = (one for one in desk().sources.all() if one.id == entry.source_id)
        more |= {
            "past": desk().history.newest(entry_id=entry.id),
            "source": next(sources, None),
            "hits": desk().counts.hits(30)[entry.id or 0],
        }
    return render_template("fact_check.html", entry=entry, fields=fields, **more)


def _near(text: str) -> list[Evidence]:
    """The fact-checks that a reader who sent this text would be shown."""
    found = evidence_of(services().checker.check(text)) if text else []
    return list({one.id: one for one in found}.values())
