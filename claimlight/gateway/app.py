"""The public routes."""

from typing import Any

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from claimlight.checker import Checker
from claimlight.errors import ClaimlightError, InputError, TextTooLongError
from claimlight.gateway.bodies import MAX_BODY_BYTES, json_body, text_of
from claimlight.gateway.conversations import Conversations
from claimlight.gateway.monitoring import monitor
from claimlight.gateway.rasa_client import BotUnavailableError, RasaClient, pressed, typed
from claimlight.gateway.rate_limit import RateLimit
from claimlight.probe.limits import Limits
from claimlight.serving.configuration import Configuration
from claimlight.serving.gate import Gate
from claimlight.serving.prober import Prober

# Checks and chat messages. Probes can hold only half of the working places, so never starve them.
WORKING, WAITING, SECONDS_FOR_A_TURN = 8, 64, 45
# The rest serve probes, pages and refusals.
THREADS = WORKING + WAITING + 24
RETRY_SECONDS = 5
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self' data:; base-uri 'none'; form-action 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def create_app(
    checker: Checker,
    prober: Prober,
    rasa: RasaClient,
    conversations: Conversations,
    configuration: Configuration,
) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(ClaimlightError, _own_error)
    monitor(app)
    rate_limit = RateLimit(configuration.rate_limit, configuration.redis_url)
    gate, health_gate = Gate(WORKING, WAITING, SECONDS_FOR_A_TURN), Gate(2, 6, RETRY_SECONDS)

    @app.before_request
    def limit_rate() -> None:
        if request.path.startswith("/api/"):
            rate_limit.count(request.remote_addr or "")

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/widget.js")
    def widget() -> Response:
        return app.send_static_file("widget.js")

    @app.get("/healthz")
    def health() -> dict[str, Any]:
        with health_gate.turn():
            if not rasa.answers(conversations.start()):
                raise BotUnavailableError
        return {"status": "ok"}

    @app.post("/api/check")
    def check() -> dict[str, Any]:
        body = json_body()
        text = text_of(body)
        with gate.turn():
            return checker.check(text, highlight=body.get("highlight", "pooling")).to_dict()

    @app.post("/api/probe")
    def probe() -> dict[str, Any]:
        body = json_body()
        budget = Limits.budget if body.get("budget") is None else body["budget"]
        return prober.probe(text_of(body), budget).to_dict()

    @app.post("/api/chat")
    def chat() -> dict[str, Any]:
        body = json_body()
        known, button = body.get("conversation"), body.get("button")
        conversation = conversations.start() if known is None else conversations.resume(known)
        if button is not None and (known is None or body.get("text") is not None):
            raise InputError("send a button with its conversation, and without text")
        message = typed(text_of(body)) if button is None else pressed(button)
        with gate.turn(conversation):
            return {"conversation": conversation, "replies": rasa.send(conversation, message)}

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update(SECURITY_HEADERS)
        return response

    return app


def _own_error(error: ClaimlightError) -> ResponseReturnValue:
    if isinstance(error, InputError):
        return {"error": str(error)}, 413 if isinstance(error, TextTooLongError) else 400
    return {"error": str(error)}, 503, {"Retry-After": str(RETRY_SECONDS)}


def _http_error(error: HTTPException) -> ResponseReturnValue:
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    return {"error": error.description}, error.code or 500, headers
