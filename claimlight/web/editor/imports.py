"""Import a file: first show what that would do, as the editor steers it, and then do it."""

import hashlib
from typing import Any, get_args

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from claimlight.desk.uploads import Upload
from claimlight.errors import InputError
from claimlight.library.importing import COLUMNS, Import, preview
from claimlight.library.merging import merged, tally
from claimlight.tables.dates import DateOrder
from claimlight.text.sentences import on_one_line
from claimlight.web.editor.context import desk

pages = Blueprint("imports", __name__, url_prefix="/library/import")

ENCODINGS = {
    "utf-8": "UTF-8",
    "windows-1252": "Windows-1252 (Excel's CSV in English)",
    "gb18030": "GBK (Excel's CSV in Simplified Chinese)",
    "big5": "Big5 (Excel's CSV in Traditional Chinese)",
    "utf-16": "UTF-16 (Excel's Unicode text)",
}
CHANGES_SHOWN = 10


@pages.context_processor
def choices() -> dict[str, Any]:
    return {"encodings": ENCODINGS, "library_fields": list(COLUMNS.names)}


@pages.route("", methods=["GET", "POST"])
def at_once() -> ResponseReturnValue:
    """Show the form. A file that is posted here is imported with no preview."""
    if request.method != "POST":
        return render_template("import.html")
    upload = _uploaded()
    found = _read(upload)
    if found.fault:
        return render_template("import.html", fault=found.fault), 400
    return _imported(upload, found)


@pages.post("/preview")
def steer() -> ResponseReturnValue:
    token = request.form.get("upload") or desk().uploads.keep(_uploaded())
    upload = desk().uploads.get(token)
    found = _read(upload)
    # A choice that was changed since the preview is previewed in its turn.
    shown = hashlib.sha256(repr((found.entries, found.skipped)).encode()).hexdigest()
    if request.form.get("confirmed") == shown and not found.fault:
        page = _imported(upload, found)
        desk().uploads.drop(token)
        return page
    planned = merged(desk().library.entries(), found.entries)
    changes = sorted(planned, key=lambda one: ("updated", "added", "unchanged").index(one.kind))
    page = render_template(
        "preview.html",
        name=upload.name,
        upload=token,
        found=found,
        fault=found.fault,
        shown=shown,
        counts=tally(planned),
        changes=changes[:CHANGES_SHOWN],
        chosen=_columns(),
    )
    return page, 400 if found.fault else 200


def _imported(upload: Upload, found: Import) -> str:
    summary = found.summary(desk().add(found.entries, upload.name))
    return render_template("import.html", summary=summary, notes=found.passed_over() + found.notes)


def _uploaded() -> Upload:
    file = request.files.get("file")
    if not (file and file.filename):
        raise InputError("choose a file")
    return Upload(on_one_line(file.filename.replace("\0", ""))[-200:], file.read())


def _read(upload: Upload) -> Import:
    form = request.form
    order = next((one for one in get_args(DateOrder) if one == form.get("dates")), None)
    sheets = form.getlist("sheet") if "has_sheets" in form else None
    with upload.as_a_file() as path:
        try:
            encoding = form.get("encoding", "utf-8")
            found = preview(path, order, encoding=encoding, columns=_columns(), sheets=sheets)
        except InputError as error:
            found = Import(fault=error)
    if found.fault:
        found.fault = InputError(str(found.fault).replace(str(path), f"the file {upload.name}"))
    return found


def _columns() -> dict[str, str]:
    """The fields that the editor chose, by heading. Under another encoding, headings differ."""
    form = request.form
    if form.get("encoding") != form.get("shown_encoding"):
        return {}
    chosen = zip(form.getlist("heading"), form.getlist("field"), strict=False)
    return {heading: field for heading, field in chosen if field != "auto"}
