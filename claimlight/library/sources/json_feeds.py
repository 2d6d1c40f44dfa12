"""Stream a ClaimReview feed: one JSON document of any size, or JSON Lines."""

import codecs
import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any

import ijson

from claimlight.errors import ClaimlightError
from claimlight.library.claimreview import unwrap
from claimlight.library.columns import COLUMNS
from claimlight.library.sources.client import Client
from claimlight.library.sources.reading import Document, Reading
from claimlight.library.sources.replies import LARGE, Reply
from claimlight.tables.header import Row

LONGEST_LINE = 2**20
# A feed's list begins within this many tokens, and a document without one has no more.
MAX_TOKENS = 100_000

# Where a feed keeps its list, and ijson's name for that list's items.
_LISTS = {"": "item", "dataFeedElement": "dataFeedElement.item", "claims": "claims.item"}
_BAD_LINE = object()


def read_json_feed(reading: Reading) -> Iterator[Document]:
    with Client(reading).fetch(reading.url, reading.state.get("validators"), limit=LARGE) as reply:
        if reply.is_news():
            yield from json_documents(reading, reply)


def json_documents(reading: Reading, reply: Reply) -> Iterator[Document]:
    """Yield each review under its link. The reading is complete if all of the feed was read."""
    reading.state.pop("validators", None)
    is_empty, has_claim, is_whole = True, False, True
    with reply.path.open("rb") as file:
        for place, item in _items(file):
            is_empty = False
            if item is _BAD_LINE:
                is_whole = False
                yield Document(f"{reading.url}#unread", [Row(place, {}, "it is not valid JSON")])
                continue
            for document in reviews(item, place, reading.url):
                has_claim = has_claim or any(row.values.get("claim") for row in document.rows or ())
                yield document
    if not (is_empty or has_claim):
        raise ClaimlightError("the address gives JSON, but with no fact-check in it")
    if not is_whole:
        reading.notes.append("Some lines could not be read, so nothing counts as withdrawn")
    reading.state["validators"] = reply.validators
    reading.is_complete = is_whole


def reviews(item: Any, place: str, home: str) -> Iterator[Document]:
    """Yield each review in a JSON value under its own link, or else under `home`."""
    for values in map(COLUMNS.pick, unwrap(item)):
        yield Document(str(values.get("url") or home), [Row(place, values)])


def _items(file: IO[bytes]) -> Iterator[tuple[str, Any]]:
    start = len(codecs.BOM_UTF8) if file.read(3) == codecs.BOM_UTF8 else 0
    file.seek(start)
    if _is_lines(file):
        file.seek(start)
        for number, line in enumerate(_lines(file), start=1):
            if line.strip():
                yield f"line {number}", _value(line)
        return
    number = 0
    # The fast parser refuses half an emoji or a huge number, which must not lose the feed.
    for parser in (ijson, ijson.get_backend("python")):
        with suppress(ijson.JSONError, ValueError):
            file.seek(start)
            prefix = _prefix(parser.parse(file, use_float=True, multiple_values=True))
            file.seek(start)
            items = parser.items(file, prefix, use_float=True, multiple_values=True)
            for item in islice(items, number, None):
                number += 1
                yield f"item {number}", item
            return
    raise ClaimlightError("the feed is cut short, or is not valid JSON")


def _is_lines(file: IO[bytes]) -> bool:
    """Tell JSON Lines by its first two lines: each opens an object, and one may be spoilt."""
    top = list(islice(filter(None, map(bytes.strip, _lines(file))), 2))
    is_opened = [line.startswith(b"{") and not line.endswith(b"[") for line in top]
    return is_opened == [True, True] and any(_value(line) is not _BAD_LINE for line in top)


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.readline(LONGEST_LINE), b"")


def _value(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (RecursionError, ValueError):
        return _BAD_LINE


def _prefix(tokens: Iterator[tuple[str, str, Any]]) -> str:
    """Find the list to stream. A small document with none is one item, a small graph too."""
    for prefix, event, _ in islice(tokens, MAX_TOKENS):
        if event == "start_array" and prefix in _LISTS:
            return _LISTS[prefix]
    if not next(tokens, None):
        return ""
    if prefix.startswith("@graph.item") or prefix == "@graph":
        return "@graph.item"
    raise ClaimlightError("the JSON is large, and is not a list, a graph or a DataFeed")
