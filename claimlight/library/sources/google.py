"""Read a search of Google's Fact Check Tools API (claims:search)."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from claimlight.errors import ClaimlightError, InputError
from claimlight.library.sources.client import Client, parsed
from claimlight.library.sources.json_feeds import reviews
from claimlight.library.sources.reading import Document, Reading

PAGE_SIZE = 100
MAX_PAGES = 100


def read_google(reading: Reading) -> Iterator[Document]:
    """Read from the first page each time, as only that shows corrections.

    A search is ranked and may omit anything, so it is never complete.
    """
    options = reading.options
    if not options.get("key") or not (options.get("query") or options.get("publisher")):
        raise InputError("a Google search needs a key, and a query or a publisher's site")
    client = Client(reading, {"X-Goog-Api-Key": options["key"]})
    search = {
        "query": options.get("query"),
        "reviewPublisherSiteFilter": _site(options.get("publisher", "")),
        "languageCode": options.get("language"),
        "pageSize": PAGE_SIZE,
    }
    for number in range(1, MAX_PAGES + 1):
        page = _page(client, reading.url, search)
        for at, claim in enumerate(page.get("claims", []), start=1):
            yield from reviews(claim, f"page {number}, claim {at}", reading.url)
        if page.get("nextPageToken") in (None, "", search.get("pageToken")):
            return
        search["pageToken"] = page["nextPageToken"]
    reading.notes.append(f"Only the first {MAX_PAGES} pages were read; narrow the search")


def _site(publisher: str) -> str:
    """Write a site as the API does: with no scheme, path or www."""
    link = publisher if "//" in publisher else f"https://{publisher}"
    return publisher and (parsed(link).host or "").removeprefix("www.")


def _page(client: Client, url: str, search: dict[str, Any]) -> dict[str, Any]:
    query = urlencode({name: value for name, value in search.items() if value})
    with client.fetch(f"{url}{'&' if '?' in url else '?'}{query}") as reply:
        page = reply.json()
        if isinstance(error := page.get("error"), dict):
            raise ClaimlightError(
                f"Google refused the search: {client.quote(error.get('message'))}"
            )
        reply.is_news()
        # No results are an empty object.
        is_empty = "".join(reply.text().split()) == "{}"
    if not (is_empty or isinstance(page.get("claims"), list) or page.keys() == {"nextPageToken"}):
        raise ClaimlightError(f"{client.host} did not answer as the Fact Check Tools API does")
    return page
