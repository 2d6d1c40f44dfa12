"""Put the editors' pages together, behind their sign-in and in the editor's language."""

import secrets
from typing import get_args

from flask import Blueprint, Flask, Response, g, make_response, render_template, request, session
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from claimlight.errors import ClaimlightError, InputError, NotFoundError
from claimlight.languages.editors import translated
from claimlight.languages.phrases import TRADITIONAL
from claimlight.results import VERDICT_OF_RATING, Category
from claimlight.server.services import Services
from claimlight.settings import Settings
from claimlight.text.words import shortened
from claimlight.web.editor import (
    accounts,
    history,
    imports,
    library,
    queue,
    shares,
    sources,
    trends,
)
from claimlight.web.editor.access import guard
from claimlight.web.editor.context import SERVICES, desk, done, form_name
from claimlight.web.pages import check_card

LANGUAGES = {"en": "English", "zh": "简体中文", TRADITIONAL: "繁體中文"}


def add_editors_page(app: Flask, services: Services, settings: Settings) -> None:
    app.extensions[SERVICES] = services
    app.jinja_env.filters.update(card=check_card, shortened=shortened)
    app.jinja_env.globals.update(
        _=lambda english, **values: translated(english, g.language, **values),
        rating_labels=VERDICT_OF_RATING,
        categories=get_args(Category),
        languages=LANGUAGES,
        showing=secrets.token_hex,
        is_publishing=bool(settings.publish_as),
        sync_minutes=settings.sync_minutes,
    )
    editor = Blueprint("editor", __name__, url_prefix="/editor", template_folder="templates")
    for section in (queue, trends, library, imports, sources, history, shares, accounts):
        editor.register_blueprint(section.pages)
    editor.before_request(_choose_the_language)
    guard(app, editor, services.desk.accounts, settings)
    editor.after_request(_answer_a_repeat_as_done)
    editor.register_error_handler(HTTPException, _http_error)
    editor.register_error_handler(ClaimlightError, _own_error)
    app.register_blueprint(editor)


def _choose_the_language() -> None:
    if request.args.get("language") in LANGUAGES:
        session["language"] = request.args["language"]
    g.language = session.get("language") or _browsers_language()


def _browsers_language() -> str:
    for tag in map(str.lower, request.accept_languages.values()):
        if tag.startswith(("zh-tw", "zh-hk", "zh-mo", "zh-hant")):
            return TRADITIONAL
        if tag[:2] in LANGUAGES:
            return tag[:2]
    return "en"


def _answer_a_repeat_as_done(response: Response) -> Response:
    """The second of a double click is refused, as the first has acted. That is no fault to show."""
    is_refused = g.get("editor") and response.status_code in (400, 404, 409)
    if is_refused and (name := form_name()) and desk().history.has_taken(name):
        return make_response(
            done("That is done. It was sent twice, and saved once.", "editor.history.acts")
        )
    return response


def _own_error(error: ClaimlightError) -> ResponseReturnValue:
    status = (
        404 if isinstance(error, NotFoundError) else 400 if isinstance(error, InputError) else 503
    )
    return render_template("error.html", cause=error), status


def _http_error(error: HTTPException) -> ResponseReturnValue:
    page = render_template("error.html", cause=error.description)
    return page, error.code or 500, error.get_headers()
