"""Who may use the editors' page: the password, its cookie, and the token in every form."""

import hmac
from hashlib import sha256

from flask import Blueprint, Flask, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf, validate_csrf
from werkzeug.exceptions import Forbidden, NotFound, RequestEntityTooLarge
from wtforms import ValidationError

from claimlight.desk.sign_ins import LIFETIME, SignIns
from claimlight.settings import Settings
from claimlight.storage.database import Database
from claimlight.web.rate_limit import RateLimit

ATTEMPTS, ATTEMPT_MINUTES = 5, 10
UPLOAD_MEGABYTES = 15


def guard(app: Flask, editor: Blueprint, database: Database, settings: Settings) -> None:
    password = settings.editor_password
    attempts = RateLimit("attempts", ATTEMPTS, ATTEMPT_MINUTES, settings.redis_url)
    sign_ins = SignIns(database)
    _set_up_cookies(app, sign_ins.signing_key(), settings)

    @editor.before_request
    def admit() -> ResponseReturnValue | None:
        if not password:
            raise NotFound("the editors' page is closed; set CLAIMLIGHT_EDITOR_PASSWORD to open it")
        g.is_editor = "sign_in" in session and sign_ins.holds(session["sign_in"])
        if g.is_editor:
            request.max_content_length = request.max_form_memory_size = UPLOAD_MEGABYTES * 2**20
        elif request.endpoint != "editor.sign_in":
            return redirect(url_for("editor.sign_in"), 303)
        if request.method == "POST":
            _check_the_token()
        return None

    @editor.route("/sign-in", methods=["GET", "POST"])
    def sign_in() -> ResponseReturnValue:
        if request.method != "POST":
            return render_template("sign_in.html")
        # Counted before it is compared, so that attempts made all at once count too.
        attempts.count()
        if not hmac.compare_digest(_digest(request.form.get("password")), _digest(password)):
            return render_template("sign_in.html", fault="that is not the password"), 403
        attempts.forget()
        session.clear()
        session.permanent, session["sign_in"] = True, sign_ins.start()
        return redirect(url_for("editor.queue.waiting"), 303)

    @editor.post("/sign-out")
    def sign_out() -> ResponseReturnValue:
        sign_ins.end(session["sign_in"])
        session.clear()
        return redirect(url_for("editor.sign_in"), 303)


def _set_up_cookies(app: Flask, key: bytes, settings: Settings) -> None:
    app.jinja_env.globals.update(csrf_token=generate_csrf, upload_megabytes=UPLOAD_MEGABYTES)
    app.config.update(
        # With the password in the key, changing it signs everyone out.
        SECRET_KEY=hmac.digest(key, _digest(settings.editor_password), sha256),
        PERMANENT_SESSION_LIFETIME=LIFETIME,
        SESSION_COOKIE_NAME="claimlight-editor",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.public_url.startswith("https:"),
        WTF_CSRF_TIME_LIMIT=None,
    )


def _check_the_token() -> None:
    try:
        validate_csrf(request.form.get("csrf_token"))
    except ValidationError as error:
        raise Forbidden("that form is out of date; go back, reload it and try again") from error
    except RequestEntityTooLarge as error:
        advice = "split the file, or use `claimlight library import`"
        raise RequestEntityTooLarge(f"the limit is {UPLOAD_MEGABYTES} MB; {advice}") from error


def _digest(text: str | None) -> bytes:
    """Hash a password, so that comparing two does not give away its length."""
    return sha256((text or "").strip().encode(errors="surrogateescape")).digest()
