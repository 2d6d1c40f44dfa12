"""Editors' accounts. A lead manages them all, and each editor their own password."""

from flask import Blueprint, g, render_template, request, session
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden

from claimlight.desk.accounts import SHORTEST_PASSWORD, Editor
from claimlight.errors import InputError, NotFoundError
from claimlight.web.editor.context import desk, done

pages = Blueprint("accounts", __name__, url_prefix="/accounts")


@pages.get("")
def listed(fault: InputError | None = None) -> str:
    editors = desk().accounts.all()
    return render_template(
        "accounts.html", editors=editors, shortest=SHORTEST_PASSWORD, fault=fault
    )


@pages.errorhandler(InputError)
def refused(error: InputError) -> ResponseReturnValue:
    return listed(error), 400


@pages.post("")
def add() -> ResponseReturnValue:
    _require(g.editor.is_lead)
    name, password = (request.form.get(field, "") for field in ("name", "password"))
    with desk().act() as act:
        editor = desk().accounts.add(name, password, "is_lead" in request.form)
        act.record(f"Made an account for {editor.name}")
    return done(f"Made an account for {editor.name}", ".listed")


@pages.post("/password")
def set_password() -> ResponseReturnValue:
    editor = _named()
    _require(g.editor.is_lead or editor == g.editor)
    with desk().act(f"Changed the password of {editor.name}") as act:
        desk().accounts.set_password(editor, request.form.get("password", ""))
        act.record()
    if editor == g.editor:
        session["sign_in"] = desk().accounts.sign_in(editor)
    return done(act.summary, ".listed")


@pages.post("/remove")
def remove() -> ResponseReturnValue:
    _require(g.editor.is_lead)
    if (editor := _named()) == g.editor:
        raise InputError("ask another lead to remove your account")
    with desk().act(f"Removed the account of {editor.name}") as act:
        desk().accounts.remove(editor)
        act.record()
    return done(act.summary, ".listed")


def _named() -> Editor:
    if not (editor := desk().accounts.named(request.form.get("name", ""))):
        raise NotFoundError("there is no account of that name")
    return editor


def _require(is_allowed: bool) -> None:
    if not is_allowed:
        raise Forbidden("only a lead can do that")
