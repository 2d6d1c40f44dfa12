"""Serve the widget's scripts, styles and strings as one download."""

import gzip
import json
import re
from collections.abc import Set
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, request

from claimlight.languages import LANGUAGES

STATIC = Path(__file__).with_name("static")
STYLESHEETS = ("theme.css", "widget.css", "cards.css", "pictures.css")
CACHE_SECONDS = 3600

_IMPORT_OR_EXPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n|^export ', re.MULTILINE)
# Only a comment that begins its line, which no string can be taken for.
_COMMENT = re.compile(r"^ *(//.*\n|/\*(?s:.*?)\*/\n?)", re.MULTILINE)


def widget(allowed_origins: Set[str]) -> Blueprint:
    blueprint = Blueprint("widget", __name__)
    allowed = {one.lower() for one in allowed_origins}

    @blueprint.get("/widget.js")
    def script() -> Response:
        compressed = request.accept_encodings["gzip"] > 0
        response = Response(bundle(compressed), mimetype="text/javascript")
        if compressed:
            response.content_encoding = "gzip"
        response.vary.add("Accept-Encoding")
        response.headers["Cache-Control"] = f"public, max-age={CACHE_SECONDS}"
        response.add_etag()
        response.make_conditional(request)
        return response

    @blueprint.get("/widget/origin")
    def origin() -> tuple[dict[str, bool], dict[str, str]]:
        """Say whether the asking site may call the API, which a browser hides from its scripts."""
        is_allowed = not request.origin or bool(allowed & {"*", request.origin.lower()})
        return {"allowed": is_allowed}, {"Cache-Control": "no-store"}

    return blueprint


def strings() -> dict[str, Any]:
    """The interface's wording by locale, from every language's folder."""
    paths = (files(language) / "widget.json" for language in LANGUAGES.values())
    return dict(table for path in paths for table in json.loads(path.read_bytes()).items())


@cache
def bundle(compressed: bool) -> bytes:
    """Join the modules in one block, where a top-level name used twice is a syntax error."""
    styles = "".join(map(_source, STYLESHEETS))
    constants = "".join(
        f"const {name} = {json.dumps(value, ensure_ascii=False)};\n"
        for name, value in {"STYLES": styles, "STRINGS": strings()}.items()
    )
    code = f'"use strict";\n{{\n{constants}{"".join(_modules("./widget.js").values())}}}\n'.encode()
    # With no date in it, every copy of the server gives the same ETag.
    return gzip.compress(code, mtime=0) if compressed else code


def _modules(name: str) -> dict[str, str]:
    """A module's code, after that of all that it imports, with imports and exports taken out."""
    source = _source(name)
    modules: dict[str, str] = {}
    for imported in filter(None, _IMPORT_OR_EXPORT.findall(source)):
        modules |= _modules(imported)
    return modules | {name: _IMPORT_OR_EXPORT.sub("", source)}


def _source(name: str) -> str:
    """A script or stylesheet, without the comments that would slow its download."""
    return _COMMENT.sub("", (STATIC / name).read_text("utf-8"))
