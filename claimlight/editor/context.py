"""What every one of the editors' views uses."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response, current_app, request, send_file

from claimlight.services.bundle import Services

SERVICES = "claimlight"


def services() -> Services:
    return current_app.extensions[SERVICES]


def search_and_page() -> tuple[str, int]:
    return request.args.get("search", "").strip(), request.args.get("page", 1, type=int)


def download(name: str, write: Callable[[Path], None]) -> Response:
    with TemporaryDirectory() as folder:
        write(path := Path(folder, name))
        return send_file(BytesIO(path.read_bytes()), as_attachment=True, download_name=name)
