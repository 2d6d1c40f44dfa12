"""What every one of the editors' views uses."""

from collections.abc import Callable
from datetime import date
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response, current_app, request, send_file, session

from claimlight.desk.editing import Desk
from claimlight.desk.fact_check_form import Fields
from claimlight.server.services import Services

SERVICES = "claimlight"
LONGEST_PUBLISHER = 200


def services() -> Services:
    return current_app.extensions[SERVICES]


def desk() -> Desk:
    return services().desk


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
