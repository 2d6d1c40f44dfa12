"""Read whatever an address gives: a feed, a sitemap, ClaimReview JSON, a page or a table."""

from collections.abc import Iterator

import regex

from claimlight.errors import BusyError, ClaimlightError
from claimlight.library.sources.client import Client
from claimlight.library.sources.json_feeds import json_documents
from claimlight.library.sources.listings import ROOTS, Listing, read_listing
from claimlight.library.sources.pages import page_documents, page_rows
from claimlight.library.sources.reading import Document, Reading
from claimlight.library.sources.replies import GONE, LARGE, MEDIUM, Reply
from claimlight.library.sources.sheets import export_link, sheet_documents
from claimlight.library.sources.sites import Site

MAX_SITEMAPS = 200
MAX_LINKS = 100_000

_ROOT = regex.compile(rb"(?s)(?:\s|<!--.*?-->|<[?!][^<>]*>|<![^<>]*\[.*?\]\s*>)*+<(?:\w+:)?(\w+)")
_JSON = regex.compile(rb'\{|\[\s*(?:[{\[\]"]|null|$)')


def read_feed(reading: Reading) -> Iterator[Document]:
    client, state = Client(reading), reading.state
    with client.fetch(export_link(reading.url), state.get("validators"), limit=LARGE) as reply:
        if reply.status in GONE and state.get("is_page"):
            state.pop("validators", None)
            yield Document(reading.url, [])
            return
        is_changed = reply.is_news()
        if is_changed and _is_listing(reply):
            state.update(listing=read_listing(reply), validators=reply.validators, is_page=False)
        elif is_changed:
            yield from _direct_documents(reading, reply)
            for name in ("listing", "sitemaps", "pages"):
                state.pop(name, None)
    if "listing" in state:
        yield from _listed_documents(reading, client, is_changed)


def _is_listing(reply: Reply) -> bool:
    root = _ROOT.match(reply.start())
    return root is not None and root[1].decode() in ROOTS


def _direct_documents(reading: Reading, reply: Reply) -> Iterator[Document]:
    """Read a body that holds the fact-checks itself."""
    start, state = reply.start(), reading.state
    if not start:
        raise ClaimlightError("the address gives an empty reply")
    if not start.startswith(b"<"):
        yield from (json_documents if _JSON.match(start) else sheet_documents)(reading, reply)
        state["is_page"] = False
        return
    rows = page_rows(reply, reading.url, had_reviews=state.get("is_page", False))
    if not (rows or state.get("is_page")):
        raise ClaimlightError("the address gives a web page with no ClaimReview; is it public?")
    yield Document(reading.url, rows)
    state.update(validators=reply.validators, is_page=True)


def _listed_documents(reading: Reading, client: Client, is_changed: bool) -> Iterator[Document]:
    listing: Listing = reading.state["listing"]
    other = reading.options.get("site", "")
    site = Site(
        client, [reading.url, listing["url"], other if "//" in other else f"http://{other}"]
    )
    listed, is_whole = listing["links"], listing["scope"] == "all"
    if listing["scope"] == "index":
        listed, is_whole = _read_index(reading, site, listing)
    links = {url: date for url, date in listed.items() if site.holds(url)}
    if elsewhere := [url for url in listed if url not in links]:
        advice = f"such as {client.quote(elsewhere[0])}; to follow them, give the option site"
        if not links:
            raise ClaimlightError(f"the feed's links are all on other sites, {advice}")
        reading.notes.append(f"Passed over links to other sites, {advice}")

    pages = reading.state.setdefault("pages", {})
    unlisted = pages.keys() - listed.keys()
    for url in unlisted:
        if is_whole:
            yield Document(url, [])
        if is_whole or not pages[url].get("has_reviews"):
            del pages[url]
    given = set()
    for document in page_documents(reading, site, links):
        if document.rows is not None:
            given.add(document.name)
            yield document
    if is_whole and is_changed:
        yield from (Document(url, None) for url in listed if url not in given)
        reading.is_complete = True


def _read_index(reading: Reading, site: Site, index: Listing) -> tuple[dict[str, str], bool]:
    """Gather the links of an index's sitemaps, newest first, and tell whether they are all."""
    urls = sorted(index["links"], key=index["links"].__getitem__, reverse=True)
    old = reading.state.get("sitemaps", {})
    sitemaps = reading.state["sitemaps"] = {url: old[url] for url in urls if url in old}
    links: dict[str, str] = {}
    scopes, is_whole = set(), True
    for number, url in enumerate(urls):
        if number >= MAX_SITEMAPS or len(links) >= MAX_LINKS or not site.has_time():
            reading.notes.append(f"Only the newest {number:,} of {len(urls):,} sitemaps were read")
            return links, False
        try:
            sitemaps[url] = _sitemap(site, url, sitemaps.get(url))
        except BusyError:
            raise
        except ClaimlightError as error:
            reading.notes.append(f"Could not read {url}: {error}")
            is_whole = False
        if url in sitemaps:
            scopes.add(sitemaps[url]["scope"])
            links = sitemaps[url]["links"] | links
    return links, is_whole and "all" in scopes


def _sitemap(site: Site, url: str, old: Listing | None) -> Listing:
    with site.fetch(url, old["validators"] if old else None, MEDIUM) as reply:
        if not reply.is_news() and old:
            return old
        found = read_listing(reply)
    if found["scope"] == "index":
        raise ClaimlightError("it is an index within an index; subscribe to it by itself")
    return found
