"""What browsers may do with an answer: what its page may load, and which sites may read it."""

from collections.abc import Set

from flask import Response, request

PREFLIGHT_SECONDS = 600
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'"
)
# They hold nothing private. On a site that is not allowed, the widget can then say so.
_OPEN_TO_ALL = {"static", "widget", "api.openapi"}


def protect(response: Response, allowed_origins: Set[str]) -> Response:
    response.headers.update(
        {
            "Content-Security-Policy": POLICY,
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
        }
    )
    if request.endpoint in _OPEN_TO_ALL:
        response.access_control_allow_origin = "*"
    elif request.path.startswith("/api/"):
        _let_sites_read(response, allowed_origins)
    elif request.path.startswith(("/editor", "/shared/")):
        response.headers["Content-Security-Policy"] += "; frame-ancestors 'none'"
        response.headers.update({"Cache-Control": "no-store", "X-Robots-Tag": "noindex"})
    return response


def _let_sites_read(response: Response, allowed_origins: Set[str]) -> None:
    response.vary.add("Origin")
    if request.origin and {request.origin, "*"} & allowed_origins:
        response.headers.update(
            {
                "Access-Control-Allow-Origin": request.origin,
                "Access-Control-Allow-Methods": "POST",
                "Access-Control-Allow-Headers": "Content-Type",
                "Access-Control-Expose-Headers": "Retry-After",
                "Access-Control-Max-Age": str(PREFLIGHT_SECONDS),
            }
        )
