"""What every one of the editors' views uses."""

import hashlib
from collections.abc import Callable
from datetime import date
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response, current_app, flash, g, redirect, request, send_file, session, url_for
from flask.typing import ResponseReturnValue

from claimlight.desk.editing import Desk
from claimlight.desk.fact_check_form import Fields
from claimlight.errors import InputError
from claimlight.server.services import Services

SERVICES = "claimlight"
LONGEST_PUBLISHER = 200
WITH_THE_PASSWORD = "the shared password"


def services() -> Services:
    return current_app.extensions[SERVICES]


def desk() -> Desk:
    return services().desk.used_by(g.editor.name or WITH_THE_PASSWORD, form_name())


def form_name() -> str:
    """Name a form by its showing and its content, so that only a true repeat has the same name."""
    if "showing" not in request.form:
        return ""
    fields = [pair for pair in request.form.items(multi=True) if "password" not in pair[0]]
    return hashlib.sha256(repr((request.path, fields)).encode()).hexdigest()


def done(message: str, view: str, **values: object) -> ResponseReturnValue:
    flash(message)
    return redirect(url_for(view, **values), 303)  # type: ignore[arg-type]


def refuse_a_resumed_form() -> None:
    """Show a form that came through a sign-in again, as another site may have written it."""
    if g.get("is_resumed"):
        raise InputError(
            "you are signed in again. Nothing is saved yet; check it and send it again"
        )


def new_fields(claim: str = "") -> Fields:
    return {"claim": claim, "date": str(date.today()), "publisher": session.get("publisher", "")}


def remember_the_publisher() -> None:
    session["publisher"] = request.form.get("publisher", "")[:LONGEST_PUBLISHER]


def search_and_page() -> tuple[str, int]:
    return request.args.get("search", "").strip(), request.args.get("page", 1, type=int)


def download(name: str, write: Callable[[Path], None]) -> Response:
    with TemporaryDirectory() as folder:
        write(path := Path(folder, name))
        return send_file(BytesIO(path.read_bytes()), as_attachment=True, download_name=name)
