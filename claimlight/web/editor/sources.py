"""Subscribe to sources, sync them and remove them."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from claimlight.errors import InputError
from claimlight.library.sources.kinds import KINDS
from claimlight.web.editor.context import desk, done
from claimlight.web.editor.imports import ENCODINGS

pages = Blueprint("sources", __name__, url_prefix="/sources")


@pages.route("", methods=["GET", "POST"])
def subscribed() -> ResponseReturnValue:
    if request.method != "POST":
        return _page()
    form, kind = request.form, KINDS.get(request.form.get("kind", ""))
    options = (
        {name: form.get(name, "") for name in (*kind.required, *kind.optional)} if kind else {}
    )
    try:
        with desk().act():
            source = desk().sources.add(form.get("kind", ""), form.get("url", ""), options)
    except InputError as error:
        return _page(error), 400
    return done(f"Subscribed to {source.name}. Its first sync is starting.", ".subscribed")


@pages.post("/<int:source_id>/sync")
def sync(source_id: int) -> ResponseReturnValue:
    desk().sources.ask_for_a_sync(source_id)
    return done("The sync is starting. Reload this page to see how it went.", ".subscribed")


@pages.post("/<int:source_id>/remove")
def remove(source_id: int) -> ResponseReturnValue:
    with desk().act():
        removed = desk().sources.remove(source_id)["removed"]
    return done(f"Removed the source and {removed:,} of its fact-checks.", ".subscribed")


def _page(fault: InputError | None = None) -> str:
    sources = desk().sources
    return render_template(
        "sources.html",
        sources=sources.all(),
        sizes=sources.sizes(),
        kinds=dict(sorted(KINDS.items(), key=lambda pair: bool(pair[1].url))),
        encodings=ENCODINGS,
        fault=fault,
    )
