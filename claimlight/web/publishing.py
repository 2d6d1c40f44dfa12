"""The desk's own fact-checks as public pages, with ClaimReview, a feed and a sitemap.

An entry's wordings are never shown, as they may be readers' messages.
"""

from datetime import UTC, datetime
from email.utils import format_datetime
from typing import Any

from flask import Blueprint, Response, abort, json, redirect, request
from flask.typing import ResponseReturnValue
from sqlalchemy import ColumnElement

from claimlight.chat.replies import reply_language
from claimlight.library.entry import BY_EDITOR, FactCheck
from claimlight.library.store import Library
from claimlight.results import VERDICT_OF_RATING
from claimlight.settings import Settings
from claimlight.storage.queries import having_id
from claimlight.storage.schema import fact_checks
from claimlight.web.pages import templates

IN_THE_FEED = 100
ON_THE_SCALE = {"false": 1, "mixed": 3, "true": 5}

_IS_PUBLIC = (fact_checks.c.origin == BY_EDITOR) & (fact_checks.c.rating != "unrated")


def public_fact_checks(library: Library, settings: Settings) -> Blueprint:
    pages, name = Blueprint("published", __name__), settings.publish_as

    def site() -> str:
        return settings.public_url or request.root_url.rstrip("/")

    def render(template: str, mimetype: str = "text/html", **values: Any) -> Response:
        shared = {"name": name, "site": site(), "root": f"{site()}/", "changed": _changed}
        shared |= {"verdicts": VERDICT_OF_RATING, "rfc822": format_datetime}
        return Response(templates.get_template(template).render(shared | values), mimetype=mimetype)

    def is_standing() -> ColumnElement[bool]:
        return _IS_PUBLIC & fact_checks.c.id.not_in(library.superseded())

    def latest_first() -> list[FactCheck]:
        return sorted(library.having(is_standing()), key=lambda entry: entry.rank, reverse=True)

    @pages.before_request
    def hide_unless_asked_for() -> None:
        if not name:
            abort(404)

    @pages.after_request
    def spare_an_unchanged_body(response: Response) -> Response:
        response.add_etag()
        response.cache_control.no_cache = True
        response.make_conditional(request)
        return response

    @pages.get("/fact-checks/")
    def index() -> Response:
        page = library.newest("", request.args.get("page", 1, type=int), is_standing())
        language = reply_language(" ".join([name, *(entry.claim for entry in page.items)]))
        return render("fact_checks.html", page=page, language=language)

    @pages.get("/fact-checks/<int:entry_id>")
    def entry_page(entry_id: int) -> ResponseReturnValue:
        if later := library.superseded().get(entry_id):
            return redirect(f"{site()}/fact-checks/{later.id}")
        if not (found := library.having(_IS_PUBLIC, having_id(fact_checks, entry_id))):
            return render("missing.html"), 404
        (entry,) = found
        language, review = reply_language(entry.claim), claim_review(entry, name, site())
        return render("fact_check_page.html", entry=entry, review=review, language=language)

    @pages.get("/fact-checks/feed.xml")
    def feed() -> Response:
        return render("feed.xml", "application/rss+xml", entries=latest_first()[:IN_THE_FEED])

    @pages.get("/fact-checks/sitemap.xml")
    @pages.get("/sitemap.xml")
    def sitemap() -> Response:
        return render("sitemap.xml", "application/xml", entries=latest_first())

    @pages.get("/fact-checks/claimreview.json")
    def data_feed() -> Response:
        reviews = (claim_review(entry, name, site()) for entry in latest_first())
        elements = [{"@type": "DataFeedItem", "item": [review]} for review in reviews]
        whole = {"@context": "https://schema.org", "@type": "DataFeed", "dataFeedElement": elements}
        return Response(json.dumps(whole), mimetype="application/ld+json")

    @pages.get("/robots.txt")
    def robots() -> Response:
        rules = f"User-agent: *\nDisallow: /editor/\nSitemap: {site()}/sitemap.xml\n"
        return Response(rules, mimetype="text/plain")

    return pages


def claim_review(entry: FactCheck, name: str, site: str) -> dict[str, Any]:
    rating: dict[str, Any] = {"@type": "Rating", "alternateName": entry.rating.capitalize()}
    if entry.rating in ON_THE_SCALE:
        rating |= {"ratingValue": ON_THE_SCALE[entry.rating], "worstRating": 1, "bestRating": 5}
    if entry.explanation:
        rating["ratingExplanation"] = entry.explanation
    review = {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": f"{site}/fact-checks/{entry.id}",
        "claimReviewed": entry.claim,
        "itemReviewed": {"@type": "Claim"},
        "reviewRating": rating,
        "author": {"@type": "Organization", "name": name, "url": f"{site}/"},
        "datePublished": entry.date or (entry.revised and _changed(entry).date().isoformat()),
        "dateModified": entry.revised and _changed(entry).isoformat(timespec="seconds"),
        "inLanguage": entry.language != "other" and entry.language,
    }
    return {key: value for key, value in review.items() if value}


def _changed(entry: FactCheck) -> datetime:
    return datetime.fromtimestamp(entry.revised / 1000, UTC)
