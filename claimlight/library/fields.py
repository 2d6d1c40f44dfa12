"""Make a fact-check of one row's fields."""

import time
import unicodedata
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, get_args
from urllib.parse import urlsplit

import regex

from claimlight.library.entry import FactCheck
from claimlight.library.ratings import Meaning, meaning_of, normalise_rating
from claimlight.results import Category, Rating
from claimlight.tables.cells import Linked, cell_text, on_one_line
from claimlight.tables.dates import AmbiguousDateError, DateOrder, iso_date
from claimlight.text.language import detect_language

Values = Mapping[str, Any]

LONGEST_FIELD = 32_000
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)

_RATINGS: dict[str, Rating] = {name: name for name in get_args(Rating)}
_CATEGORIES: dict[str, Category] = {name: name for name in get_args(Category)}
_WEB_LINK = regex.compile(r"(?i)(https?://)?(?:[\w-]+\.)*[\w-]+(?(1)|\.[a-z]{2,})(:\d+)?([/?#].*)?")
_FORMULA = regex.compile(r'(?i)=HYPERLINK\(\s*"([^"]*)"\s*[,;)]')


def read_entry(values: Values, date_order: DateOrder | None) -> tuple[FactCheck, list[str]]:
    """Make a fact-check of one row, with notes on it. Raises ValueError."""

    def text(name: str) -> str:
        return _text(values.get(name), name)

    notes: list[str] = []
    claim, label = text("claim"), text("rating")
    meaning = _meaning(label, text("normalised_rating"), text("rating_override"), notes)
    url = _url(values, notes)
    # A column named "source" holds a link in some sheets and a name in others.
    publisher = text("publisher") or ("" if _web_link(text("source")) else text("source"))
    if (revised := revision(values.get("revised"))) is None:
        notes.append(f'"{_start(values["revised"])}" is not a time of revision, left out')
    entry = FactCheck(
        claim=claim,
        rating=meaning.rating,
        original_rating=label,
        category=known_category(values.get("category")) or meaning.category,
        explanation=text("explanation"),
        publisher=publisher or (urlsplit(url).hostname or "").removeprefix("www."),
        url=url,
        date=_date(values.get("date"), date_order, notes) if claim else None,
        language=text("language").lower() or detect_language(claim),
        translated_claim=text("translated_claim"),
        translated_explanation=text("translated_explanation"),
        wordings=_lines(values.get("wordings"), "wordings"),
        opposites=_lines(values.get("opposites"), "opposites"),
        origin=text("origin"),
        # A time in the future would outrank every answer until then.
        revised=min(revised or 0, time.time_ns() // 10**6),
    )
    return entry, notes


def known_category(value: Any) -> Category:
    return _CATEGORIES.get(cell_text(value).strip().lower(), "")


def revision(value: Any) -> int | None:
    """Read milliseconds since 1970, or an ISO time, by default in UTC. None if it is neither."""
    text = cell_text(value).strip() or "0"
    try:
        if text.isdecimal():
            return int(text)
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return max((moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) // MILLISECOND, 0)


def _meaning(label: str, normalised: str, override: str, notes: list[str]) -> Meaning:
    """Rate by the override, else by the label, else by the normalised rating."""
    known = meaning_of(label)
    if rating := _RATINGS.get(override.lower()):
        if known and known.rating != rating:
            notes.append(f'rated {rating} by rating_override, though its label is "{label[:60]}"')
        return Meaning(rating)
    if override:
        notes.append(f'rating_override "{override[:60]}" is not a rating, left out')
    if known and known.rating != "unrated":
        return known
    rating = normalise_rating(normalised)
    if rating == "unrated" and not known:
        notes.append(f'unknown rating "{label}", left unrated' if label else "no rating")
    return Meaning(rating, known.category if known else "")


def _url(values: Values, notes: list[str]) -> str:
    """Take the link column's link, else the source's. With no such column, any cell's hyperlink."""
    url = _link_in(values.get("url"))
    if not url and (shown := _start(values.get("url"))):
        notes.append(f'"{shown}" is not an http or https link, left out')
    url = url or _link_in(values.get("source"))
    if url or "url" in values:
        return url
    cells = (values.get(name) for name in ("publisher", "claim"))
    links = [_web_link(cell.target) for cell in cells if isinstance(cell, Linked)]
    # A publisher's name may lead only to their front page.
    return max(filter(None, links), key=lambda one: bool(urlsplit(one).path[1:]), default="")


def _link_in(cell: Any) -> str:
    shown = unicodedata.normalize("NFC", on_one_line(cell_text(cell)))
    if formula := _FORMULA.match(shown):
        return _web_link(formula[1])
    target = _web_link(cell.target) if isinstance(cell, Linked) else ""
    # A cell that was copied and typed over shows the new address, but still leads to the old.
    is_typed_over = regex.fullmatch(r"https?://\S+[^.…]", shown) if target else False
    return target if target and not is_typed_over else _web_link(shown)


def _web_link(text: str) -> str:
    link = text and len(text) <= LONGEST_FIELD and _WEB_LINK.fullmatch(text := on_one_line(text))
    if not link:
        return ""
    return (text if link[1] else f"https://{text}").replace(" ", "%20")


def _date(value: Any, order: DateOrder | None, notes: list[str]) -> str | None:
    try:
        return iso_date(value, order)
    except AmbiguousDateError:
        raise
    except ValueError as error:
        notes.append(f"date left out: {error}")
        return None


def _text(value: Any, name: str) -> str:
    if value is None or value == "":
        return ""
    if isinstance(value, list | dict):
        raise ValueError(f"{name} must be text, not a list or an object")
    if len(text := on_one_line(str(value))) > LONGEST_FIELD:
        raise ValueError(f"{name} is longer than {LONGEST_FIELD:,} characters")
    return unicodedata.normalize("NFC", text)


def _lines(value: Any, name: str) -> tuple[str, ...]:
    """Read a JSON list, or a cell with one item on each line."""
    items = value if isinstance(value, list) else str(value or "").splitlines()
    return tuple(filter(None, (_text(item, name) for item in items)))


def _start(value: Any) -> str:
    return on_one_line(cell_text(value))[:60]
