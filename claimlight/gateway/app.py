"""The public routes."""

import json
from typing import Any

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from claimlight.checker import Checker
from claimlight.errors import ClaimlightError, InputError, TextTooLongError
from claimlight.gateway.conversations import Conversations
from claimlight.gateway.rasa_client import BotUnavailableError, RasaClient
from claimlight.probe.limits import Limits
from claimlight.serving.prober import Prober
from claimlight.text.validation import MAX_CHARACTERS, validate

# JSON may spell one character as two \uXXXX escapes.
MAX_BODY_BYTES = 12 * MAX_CHARACTERS + 1024
SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def create_app(checker: Checker, prober: Prober, rasa: RasaClient) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(ClaimlightError, _own_error)
    conversations = Conversations()

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/widget.js")
    def widget() -> Response:
        return app.send_static_file("widget.js")

    @app.get("/healthz")
    def health() -> dict[str, Any]:
        if not rasa.answers():
            raise BotUnavailableError
        return {"status": "ok"}

    @app.post("/api/check")
    def check() -> dict[str, Any]:
        body = _json_body()
        return checker.check(_text_of(body), highlight=body.get("highlight", "pooling")).to_dict()

    @app.post("/api/probe")
    def probe() -> dict[str, Any]:
        body = _json_body()
        budget = Limits.budget if body.get("budget") is None else body["budget"]
        return prober.probe(_text_of(body), budget).to_dict()

    @app.post("/api/chat")
    def chat() -> dict[str, Any]:
        body = _json_body()
        known = body.get("conversation")
        conversation = conversations.start() if known is None else conversations.resume(known)
        if body.get("button") is None:
            replies = rasa.send_text(conversation, _text_of(body))
        elif known is None or body.get("text") is not None:
            raise InputError("send a button with its conversation, and without text")
        else:
            replies = rasa.press_button(conversation, body["button"])
        return {"conversation": conversation, "replies": replies}

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update(SECURITY_HEADERS)
        return response

    return app


def _json_body() -> dict[str, Any]:
    try:
        body = json.loads(request.get_data())
    except RequestEntityTooLarge as error:
        limit = f"text may have {MAX_CHARACTERS:,} characters"
        raise TextTooLongError(f"the request is too large; {limit}") from error
    except (ValueError, RecursionError) as error:
        raise InputError("the body is not valid JSON") from error
    if not isinstance(body, dict):
        raise InputError('the body must be a JSON object, such as {"text": "..."}')
    return body


def _text_of(body: dict[str, Any]) -> str:
    if body.get("text") is None:
        raise InputError("text is missing")
    return validate(body["text"])


def _own_error(error: ClaimlightError) -> ResponseReturnValue:
    if isinstance(error, InputError):
        return {"error": str(error)}, 413 if isinstance(error, TextTooLongError) else 400
    return {"error": str(error)}, 503, {"Retry-After": "5"}


def _http_error(error: HTTPException) -> ResponseReturnValue:
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    return {"error": error.description}, error.code or 500, headers
