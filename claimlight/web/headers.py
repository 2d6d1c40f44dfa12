"""What browsers may do with an answer: what its page may load, and which sites may read it."""

import re
from collections.abc import Set

from flask import Flask, Response, request
from flask_cors import CORS

PREFLIGHT_SECONDS = 600
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'"
)
# They hold nothing private. On a site that is not allowed, the widget can then say so.
_OPEN_TO_ALL = {"static", "widget.script", "widget.origin", "api.openapi"}


def protect(response: Response) -> Response:
    response.headers.update(
        {
            "Content-Security-Policy": POLICY,
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
        }
    )
    if request.endpoint in _OPEN_TO_ALL:
        response.access_control_allow_origin = "*"
    elif request.path.startswith(("/editor", "/shared/")):
        response.headers["Content-Security-Policy"] += "; frame-ancestors 'none'"
        response.headers.update({"Cache-Control": "no-store", "X-Robots-Tag": "noindex"})
    return response


def let_sites_call_the_api(app: Flask, allowed_origins: Set[str]) -> None:
    # Flask-CORS takes an origin with brackets for a pattern, so every one is made a pattern.
    origins = [".*" if one == "*" else rf"{re.escape(one)}\Z" for one in allowed_origins]
    CORS(
        app,
        resources="/api/.*",
        origins=origins,
        methods="POST",
        allow_headers="Content-Type",
        expose_headers="Retry-After",
        max_age=PREFLIGHT_SECONDS,
    )
