"""Read the links of an RSS or Atom feed, a sitemap or a sitemap index."""

from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, Literal, TypedDict
from urllib.parse import urldefrag, urljoin

from lxml import etree

from claimlight.errors import ClaimlightError
from claimlight.library.sources.replies import Reply

Scope = Literal["recent", "all", "index"]

# For each root, the tag of its items and what they cover.
ROOTS: dict[str, tuple[str, Scope]] = {
    "rss": ("item", "recent"),
    "RDF": ("item", "recent"),
    "feed": ("entry", "recent"),
    "urlset": ("url", "all"),
    "sitemapindex": ("sitemap", "index"),
}

_DATES = ("lastmod", "updated", "modified", "pubDate", "published", "date")
_NEWS = "http://www.google.com/schemas/sitemap-news/0.9"


class Listing(TypedDict):
    """Links with their dates, which sort as text, and the address that gave them."""

    url: str
    scope: Scope
    links: dict[str, str]
    validators: dict[str, str]


def read_listing(reply: Reply) -> Listing:
    root = _parse(reply.text())
    if _name(root) not in ROOTS:
        raise ClaimlightError("the address gives no feed or sitemap")
    tag, scope = ROOTS[_name(root)]
    links = {}
    for item in root.iter(f"{{*}}{tag}"):
        with suppress(ValueError):
            if link := next(filter(None, map(str.strip, _links(item))), ""):
                links[urldefrag(urljoin(item.base or reply.url, link)).url] = _date(item)
    # A news sitemap holds only the last two days, which may be nothing.
    is_news = root.find(f".//{{{_NEWS}}}news") is not None
    if scope == "all" and (is_news or (not links and _NEWS in root.nsmap.values())):
        scope = "recent"
    return Listing(url=reply.url, scope=scope, links=links, validators=reply.validators)


def _parse(text: str) -> Any:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise ClaimlightError("the feed is cut short, or is not valid XML") from error
    declared = root.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise ClaimlightError("the feed declares XML entities, which are not read")
    return root


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _links(item: Any) -> Iterator[str]:
    """Yield what may be an item's page, best first. FeedBurner's origLink skips its redirect."""
    for tag in ("origLink", "loc", "link"):
        for link in item.iterfind(f"{{*}}{tag}"):
            if link.get("rel", "alternate") == "alternate":
                yield link.get("href") or link.text or ""
    for guid in item.iterfind("guid"):
        if guid.get("isPermaLink") != "false":
            yield guid.text or ""


def _date(item: Any) -> str:
    written = next(filter(None, (item.findtext(f"{{*}}{tag}") for tag in _DATES)), "").strip()
    # RSS writes its dates as e-mail does; the others are ISO 8601 already.
    with suppress(OverflowError, ValueError):
        return parsedate_to_datetime(written).isoformat()
    return written[:40]
