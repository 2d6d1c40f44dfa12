"""The checks that readers have shared."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from claimlight.web.editor.context import desk, search_and_page

pages = Blueprint("shares", __name__, url_prefix="/shares")


@pages.get("")
def search() -> str:
    return render_template("shares.html", page=desk().shares.newest(*search_and_page()))


@pages.post("/delete")
def delete() -> ResponseReturnValue:
    desk().shares.delete(request.form["token"])
    flash("Deleted. Its link no longer opens.")
    return redirect(url_for(".search"), 303)
