"""The web app: the chat page, the widget, shared checks, the API and the editors' page."""

from collections.abc import Sequence
from contextlib import suppress

from flask import Blueprint, Flask, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from claimlight.channels.courier import Courier
from claimlight.chat.bot import Bot
from claimlight.chat.conversations import Conversations
from claimlight.chat.lead import lead_of
from claimlight.chat.replies import check_reply
from claimlight.errors import (
    ClaimlightError,
    InputError,
    NotFoundError,
    PictureTooLargeError,
    TextTooLongError,
)
from claimlight.results import Check
from claimlight.server.admission import LONG_WAITING, LONG_WORKING, WAITING, WORKING
from claimlight.server.services import Services
from claimlight.settings import Settings
from claimlight.web.api import api
from claimlight.web.clients import behind_proxies, client
from claimlight.web.editor.site import add_editors_page
from claimlight.web.headers import let_sites_call_the_api, protect
from claimlight.web.monitoring import monitor
from claimlight.web.pages import STYLES, as_a_picture, card, templates
from claimlight.web.publishing import public_fact_checks
from claimlight.web.typed_routes import MAX_BODY_BYTES, Error
from claimlight.web.webhooks import webhooks
from claimlight.web.widget import widget

# The rest serve probes, pages and refusals.
THREADS = WORKING + WAITING + LONG_WORKING + LONG_WAITING + 24
RETRY_SECONDS = 5

_STATUSES: dict[type, int] = {TextTooLongError: 413, PictureTooLargeError: 413, NotFoundError: 404}


def create_app(
    services: Services,
    bot: Bot,
    conversations: Conversations,
    settings: Settings,
    couriers: Sequence[Courier] = (),
) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(ClaimlightError, _own_error)
    app.after_request(protect)
    let_sites_call_the_api(app, settings.allowed_origins)
    app.wsgi_app = behind_proxies(app.wsgi_app, settings)  # type: ignore[method-assign, assignment]
    monitor(app)
    app.register_blueprint(api(services, bot, conversations, settings))
    app.register_blueprint(webhooks(couriers))
    app.register_blueprint(widget(settings.allowed_origins))
    app.register_blueprint(Blueprint("styles", __name__, STYLES, "/styles"))
    app.register_blueprint(public_fact_checks(services.desk.library, settings))
    add_editors_page(app, services, settings)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/pictures/<key>.jpg")
    def held_picture(key: str) -> Response:
        return as_a_picture(services.pictures.get(key))

    @app.get("/shared/<token>.jpg")
    def shared_picture(token: str) -> Response:
        return as_a_picture(services.desk.shares.picture(token) if token.isprintable() else None)

    @app.get("/shared/", strict_slashes=False)
    @app.get("/shared/<token>", strict_slashes=False)
    @app.get("/shared/<path:token>")
    def shared_check(token: str = "") -> ResponseReturnValue:
        # Relative, so that it holds under any proxy's path.
        root = "../" * (request.path.count("/") - 1) or "./"
        if not (token.isprintable() and (shared := services.desk.shares.get(token))):
            return templates.get_template("missing.html").render(root=root), 404
        newer = _newer_answer(shared.check, services)
        return templates.get_template("shared.html").render(
            root=root,
            reply=check_reply(shared.check, shared.language),
            newer=newer and card(check_reply(newer, shared.language)),
            shared=shared,
        )

    return app


def _newer_answer(old: Check, services: Services) -> Check | None:
    """Check a shared message again, and give the result if its fact-check is now another."""

    def answer(check: Check) -> object:
        cited = lead_of(check).evidence
        return cited and (cited.rating, cited.explanation, cited.url)

    # The page opens all the same when the server is full.
    with suppress(ClaimlightError), services.admission.turn(client(), len(old.text), patience=2):
        now = services.checker.check(old.text)
        return now if answer(now) != answer(old) else None
    return None


def _own_error(error: ClaimlightError) -> ResponseReturnValue:
    body = vars(Error(str(error)))
    if isinstance(error, InputError):
        return body, _STATUSES.get(type(error), 400)
    return body, 503, {"Retry-After": str(RETRY_SECONDS)}


def _http_error(error: HTTPException) -> ResponseReturnValue:
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    return vars(Error(error.description or error.name)), error.code or 500, headers
