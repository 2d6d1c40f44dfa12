"""The public door: the chat page, the widget, shared checks, the API and the editors' page."""

from functools import partial

from flask import Blueprint, Flask, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from claimlight.chat.replies import check_reply
from claimlight.editor.site import add_editors_page
from claimlight.errors import ClaimlightError, InputError, TextTooLongError
from claimlight.gateway.api import api
from claimlight.gateway.bodies import MAX_BODY_BYTES, Error
from claimlight.gateway.conversations import Conversations
from claimlight.gateway.headers import protect
from claimlight.gateway.monitoring import monitor
from claimlight.gateway.rasa_client import RasaClient
from claimlight.pages.rendering import STYLES, templates
from claimlight.services.bundle import WAITING, WORKING, Services
from claimlight.services.configuration import Configuration
from claimlight.services.rate_limit import RateLimit

# The rest serve probes, pages and refusals.
THREADS = WORKING + WAITING + 24
RETRY_SECONDS = 5


def create_app(
    services: Services, rasa: RasaClient, conversations: Conversations, configuration: Configuration
) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(ClaimlightError, _own_error)
    app.after_request(partial(protect, allowed_origins=configuration.allowed_origins))
    monitor(app)
    app.register_blueprint(api(services, rasa, conversations, configuration.public_url))
    app.register_blueprint(Blueprint("styles", __name__, STYLES, "/styles"))
    add_editors_page(app, services, configuration)
    rate_limit = RateLimit("requests", configuration.rate_limit, 1, configuration.redis_url)

    @app.before_request
    def limit_rate() -> None:
        if request.path.startswith("/api/") and request.method != "OPTIONS":
            rate_limit.count()

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/widget.js")
    def widget() -> Response:
        return app.send_static_file("widget.js")

    @app.get("/shared/<token>")
    def shared_check(token: str) -> ResponseReturnValue:
        if not (token.isprintable() and (shared := services.shares.get(token))):
            return templates.get_template("missing.html").render(), 404
        reply = check_reply(shared.check, shared.language)
        return templates.get_template("shared.html").render(reply=reply, created=shared.created)

    return app


def _own_error(error: ClaimlightError) -> ResponseReturnValue:
    body = vars(Error(str(error)))
    if isinstance(error, InputError):
        return body, 413 if isinstance(error, TextTooLongError) else 400
    return body, 503, {"Retry-After": str(RETRY_SECONDS)}


def _http_error(error: HTTPException) -> ResponseReturnValue:
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    return vars(Error(error.description or error.name)), error.code or 500, headers
