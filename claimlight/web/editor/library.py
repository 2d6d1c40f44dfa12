"""Search, write, edit, remove, import and export fact-checks."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from claimlight.desk.editing import rewordings_of
from claimlight.desk.fact_check_form import fields_of
from claimlight.errors import InputError
from claimlight.library import exporting
from claimlight.library.importing import Import, read_fact_checks
from claimlight.results import Evidence, evidence_of
from claimlight.tables.dates import DateOrder
from claimlight.web.editor.context import (
    desk,
    download,
    new_fields,
    remember_the_publisher,
    search_and_page,
    services,
)

pages = Blueprint("library", __name__, url_prefix="/library")


@pages.get("")
def search() -> str:
    text, number = search_and_page()
    page = desk().library.newest(text, number)
    return render_template("library.html", page=page, near=_near(text) if not page.total else [])


@pages.route("/new", methods=["GET", "POST"])
@pages.route("/<int:entry_id>", methods=["GET", "POST"])
def edit(entry_id: int | None = None) -> ResponseReturnValue:
    old = None if entry_id is None else desk().library.get(entry_id)
    page = partial(render_template, "fact_check.html", entry=old)
    if request.method != "POST":
        return page(fields=fields_of(old) if old else new_fields())
    try:
        flash(f"Saved as fact-check {desk().write(request.form, entry_id)}.")
    except InputError as error:
        return page(fields=request.form, fault=error), 400
    if not old:
        remember_the_publisher()
    return redirect(url_for(".search"), 303)


@pages.post("/<int:entry_id>/missed")
def missed(entry_id: int) -> str:
    entry = desk().library.get(entry_id)
    return render_template(
        "missed.html", entry=entry, tried=rewordings_of(entry, services().prober.probe)
    )


@pages.post("/<int:entry_id>/wordings")
def add_wording(entry_id: int) -> ResponseReturnValue:
    desk().add_wording(entry_id, request.form.get("wording", ""))
    flash(f"Added the wording to fact-check {entry_id}.")
    return redirect(url_for(".edit", entry_id=entry_id), 303)


@pages.post("/<int:entry_id>/remove")
def remove(entry_id: int) -> ResponseReturnValue:
    desk().remove(entry_id)
    flash(f"Removed fact-check {entry_id}. Any report that it answered is back in the queue.")
    return redirect(url_for(".search"), 303)


@pages.route("/import", methods=["GET", "POST"])
def import_file() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("import.html")
    try:
        found = _uploaded()
    except InputError as error:
        return render_template("import.html", fault=error), 400
    summary = found.summary(desk().add(found.entries))
    return render_template("import.html", summary=summary, notes=found.notes)


@pages.get("/export.<any(xlsx, csv, jsonl):suffix>")
def export(suffix: str) -> Response:
    return download(f"library.{suffix}", partial(exporting.export, desk().library.entries()))


def _near(text: str) -> list[Evidence]:
    """The fact-checks that a reader who sent this text would be shown."""
    found = evidence_of(services().checker.check(text)) if text else []
    return list({one.id: one for one in found}.values())


def _uploaded() -> Import:
    upload = request.files.get("file")
    if not (upload and upload.filename):
        raise InputError("choose a file")
    order = next((one for one in get_args(DateOrder) if one == request.form.get("dates")), None)
    with TemporaryDirectory() as folder:
        upload.save(
            path := Path(folder, secure_filename(f"upload{Path(upload.filename).suffix}")[:50])
        )
        try:
            return read_fact_checks(path, order)
        except InputError as error:
            raise InputError(
                str(error).replace(str(path), f"the file {upload.filename}")
            ) from error
