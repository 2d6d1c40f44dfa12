"""The checks that readers have shared."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from claimlight.web.editor.context import desk, done, search_and_page

pages = Blueprint("shares", __name__, url_prefix="/shares")


@pages.get("")
def search() -> str:
    return render_template("shares.html", page=desk().shares.newest(*search_and_page()))


@pages.post("/delete")
def delete() -> ResponseReturnValue:
    with desk().act("Deleted a shared check") as act:
        desk().shares.delete(request.form["token"])
        act.record()
    return done("Deleted. Its link no longer opens.", ".search")
