"""Who may use the editors' page: signing in, its cookie, and the token in every form."""

import hmac
from hashlib import sha256

from flask import Blueprint, Flask, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf, validate_csrf
from werkzeug.exceptions import Forbidden, NotFound, RequestEntityTooLarge
from wtforms import ValidationError

from claimlight.desk.accounts import LIFETIME, SHARED, Accounts, Editor
from claimlight.settings import Settings
from claimlight.web.rate_limit import RateLimit

ATTEMPTS, ATTEMPT_MINUTES = 5, 10
UPLOAD_MEGABYTES = 15
TOO_LARGE = f"the limit is {UPLOAD_MEGABYTES} MB; split the file, or import it on the server"
EXPIRED = "your sign-in has ended, and nothing was saved. Sign in again"
EXPIRED_WITH_A_DRAFT = "your sign-in has ended. Sign in again, and you will get your draft back"

# The views whose forms hold somebody's writing, and the fields that are not part of it.
_WITH_DRAFTS = "editor.library.edit", "editor.queue.decide"
_NOT_THE_DRAFT = "csrf_token", "name", "password"


def guard(app: Flask, editor: Blueprint, accounts: Accounts, settings: Settings) -> None:
    attempts = RateLimit("attempts", ATTEMPTS, ATTEMPT_MINUTES, settings.redis_url)
    _set_up_cookies(app, accounts.signing_key(), settings)

    @editor.before_request
    def admit() -> ResponseReturnValue | None:
        if not (settings.editor_password or accounts.all()):
            raise NotFound("the editors' page is closed; set CLAIMLIGHT_EDITOR_PASSWORD to open it")
        g.editor = accounts.signed_in(session["sign_in"]) if "sign_in" in session else None
        if g.editor:
            request.max_content_length = request.max_form_memory_size = UPLOAD_MEGABYTES * 2**20
        if (
            request.method == "POST"
            and request.endpoint in _WITH_DRAFTS
            and "claim" in request.form
        ):
            return resume()
        if not g.editor and request.endpoint != "editor.sign_in":
            session["has_expired"] = request.method == "POST"
            return redirect(url_for("editor.sign_in"), 303)
        if request.method == "POST":
            _check_the_token()
        return None

    def resume() -> ResponseReturnValue | None:
        """Carry a draft through a sign-in. Its view then shows it again, and does not save it."""
        if "password" in request.form:
            _check_the_token()
            g.is_resumed = True
            return attempt()
        if not g.editor:
            return _sign_in_page(EXPIRED_WITH_A_DRAFT), 403
        # The editor may have signed in again in another tab, which outdates this form's token.
        g.is_resumed = not _has_a_valid_token()
        return None

    def attempt() -> ResponseReturnValue | None:
        # Counted before it is compared, so that attempts made all at once count too.
        attempts.count()
        if not (known := _verified(accounts, settings.editor_password)):
            return _sign_in_page("that is not the name and password"), 403
        attempts.forget()
        kept = {name: session[name] for name in ("language", "publisher") if name in session}
        session.clear()
        session.update(kept, sign_in=accounts.sign_in(known))
        session.permanent, g.editor = True, known
        g.pop("csrf_token", None)
        return None

    @editor.route("/sign-in", methods=["GET", "POST"])
    def sign_in() -> ResponseReturnValue:
        if request.method != "POST":
            return _sign_in_page(EXPIRED if session.pop("has_expired", False) else "")
        return attempt() or redirect(url_for("editor.queue.waiting"), 303)

    @editor.post("/sign-out")
    def sign_out() -> ResponseReturnValue:
        accounts.sign_out(session["sign_in"])
        session.clear()
        return redirect(url_for("editor.sign_in"), 303)


def _verified(accounts: Accounts, shared_password: str) -> Editor | None:
    name, password = (request.form.get(field, "") for field in ("name", "password"))
    if name.strip():
        return accounts.verified(name, password)
    is_shared = shared_password and hmac.compare_digest(_digest(password), _digest(shared_password))
    return SHARED if is_shared else None


def _sign_in_page(fault: str) -> str:
    draft = [pair for pair in request.form.items(multi=True) if pair[0] not in _NOT_THE_DRAFT]
    return render_template("sign_in.html", fault=fault, draft=draft)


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
    if not _has_a_valid_token():
        raise Forbidden("that form is out of date; go back, reload it and try again")


def _has_a_valid_token() -> bool:
    try:
        validate_csrf(request.form.get("csrf_token"))
    except ValidationError:
        return False
    except RequestEntityTooLarge as error:
        raise RequestEntityTooLarge(TOO_LARGE) from error
    return True


def _digest(text: str | None) -> bytes:
    """Hash a password, so that comparing two does not give away its length."""
    return sha256((text or "").strip().encode(errors="surrogateescape")).digest()
