"""Read the ClaimReview of listed pages, a bounded number at a time, and look at them again."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest
from typing import TypedDict

import regex

from claimlight.errors import BusyError, ClaimlightError
from claimlight.library.claimreview import reviews_in_page
from claimlight.library.sources.reading import Document, Reading
from claimlight.library.sources.replies import GONE, Reply
from claimlight.library.sources.sites import Site
from claimlight.tables.header import Row

# How many of each sort of page one reading asks for. No sort can crowd out another.
QUOTAS = {"new": 150, "listed": 50, "other": 20, "failed": 20}

_SIGN_IN = regex.compile(r"""(?i)<input\b[^<>]*\btype=["']?password""")


class Page(TypedDict, total=False):
    """What is remembered of a page. `turn` orders pages by when they were last asked for."""

    date: str
    validators: dict[str, str]
    has_reviews: bool
    has_failed: bool
    turn: int


def page_rows(reply: Reply, url: str, had_reviews: bool) -> list[Row]:
    """Read a page's reviews. Raises where their absence may not be a withdrawal."""
    html = reply.text()
    found = list(reviews_in_page(html))
    if not all(found):
        raise ClaimlightError("its ClaimReview is not valid JSON")
    if had_reviews and not (html.strip() and (reply.is_framed or "</html" in html.lower())):
        raise ClaimlightError("the page is empty or cut short")
    if had_reviews and not found and (reply.is_diverted or _SIGN_IN.search(html)):
        raise ClaimlightError("a sign-in or other temporary page came in its place")
    return [Row(url, {**values, "url": values.get("url") or url}) for values in found]


def page_documents(reading: Reading, site: Site, links: Mapping[str, str]) -> Iterator[Document]:
    """Visit the pages whose turn it is. `links` are those now listed, with their dates."""
    pages: dict[str, Page] = reading.state.setdefault("pages", {})
    turn = max((page["turn"] for page in pages.values()), default=0)
    failures = defaultdict(list)
    for url in _due(pages, links):
        if not site.has_time():
            break
        turn += 1
        old = pages.get(url, Page())
        try:
            rows, page = _visit(site, url, old, links.get(url, old.get("date", "")))
        except ClaimlightError as error:
            pages[url] = {**old, "has_failed": True, "turn": turn}
            if isinstance(error, BusyError):
                raise
            failures[str(error)].append(url)
            rows, page = None, pages[url]
        yield Document(url, rows)
        pages[url] = {**page, "turn": turn}
    for cause, urls in failures.items():
        more = f" and {len(urls) - 1:,} more" if urls[1:] else ""
        reading.notes.append(f"Could not read {urls[0]}{more}: {cause}")
    if waiting := sum(_sort(pages.get(url), links[url]) == "new" for url in links):
        reading.notes.append(f"Pages left for later syncs: {waiting:,}")


def _visit(site: Site, url: str, old: Page, date: str) -> tuple[list[Row] | None, Page]:
    # Last-Modified counts whole seconds, so a new date is trusted before it.
    validators = old.get("validators") if date == old.get("date") else None
    with site.fetch(url, validators) as reply:
        if reply.status in GONE:
            return [], Page(date=date)
        if not reply.is_news():
            return None, {**old, "has_failed": False}
        rows = page_rows(reply, url, old.get("has_reviews", False))
        return rows, Page(date=date, validators=reply.validators, has_reviews=bool(rows))


def _sort(page: Page | None, date: str | None) -> str:
    """Name a page's quota. Its `date` is None if it is no longer listed."""
    if page and page.get("has_failed"):
        return "failed"
    if not page or date not in (None, page.get("date")):
        return "new"
    return "listed" if page.get("has_reviews") and date is not None else "other"


def _due(pages: Mapping[str, Page], links: Mapping[str, str]) -> list[str]:
    """Choose the newest of the new pages, and of the others those that have waited longest."""
    queues: dict[str, list[str]] = {sort: [] for sort in QUOTAS}
    for url in {**links, **pages}:
        queues[_sort(pages.get(url), links.get(url))].append(url)
    for sort, queue in queues.items():
        if sort == "new":
            queue.sort(key=lambda url: (url in pages, links[url]), reverse=True)
        else:
            queue.sort(key=lambda url: pages[url]["turn"])
        del queue[QUOTAS[sort] :]
    failed = queues.pop("failed")
    # By turns, in case time runs out.
    return [*filter(None, chain.from_iterable(zip_longest(*queues.values()))), *failed]
