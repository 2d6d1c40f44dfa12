"""Put the editors' pages together, behind their password."""

from flask import Blueprint, Flask, render_template
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from claimlight.errors import ClaimlightError, InputError
from claimlight.results import VERDICT_OF_RATING
from claimlight.server.services import Services
from claimlight.settings import Settings
from claimlight.text.words import shortened
from claimlight.web.editor import library, queue, shares
from claimlight.web.editor.access import guard
from claimlight.web.editor.context import SERVICES
from claimlight.web.pages import check_card


def add_editors_page(app: Flask, services: Services, settings: Settings) -> None:
    app.extensions[SERVICES] = services
    app.jinja_env.filters.update(card=check_card, shortened=shortened)
    app.jinja_env.globals.update(rating_labels=VERDICT_OF_RATING)
    editor = Blueprint("editor", __name__, url_prefix="/editor", template_folder="templates")
    for section in (queue, library, shares):
        editor.register_blueprint(section.pages)
    guard(app, editor, services.desk.library.database, settings)
    editor.register_error_handler(HTTPException, _http_error)
    editor.register_error_handler(ClaimlightError, _own_error)
    app.register_blueprint(editor)


def _own_error(error: ClaimlightError) -> ResponseReturnValue:
    return render_template("error.html", cause=error), 400 if isinstance(error, InputError) else 503


def _http_error(error: HTTPException) -> ResponseReturnValue:
    page = render_template("error.html", cause=error.description)
    return page, error.code or 500, error.get_headers()
