"""Turn rows into fact-checks, with a note on every row that needs a person's eye."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import regex
from tqdm import tqdm

from claimlight.errors import InputError
from claimlight.library.claimreview import unwrap
from claimlight.library.entry import FactCheck
from claimlight.library.ratings import normalise_rating
from claimlight.tables.dates import DateOrder, infer_order, iso_date
from claimlight.tables.files import read_rows
from claimlight.tables.header import Columns, Row
from claimlight.text.language import detect_language

COLUMNS = Columns(
    names={
        "claim": [
            *("claim", "claim reviewed", "claim text", "statement", "rumour", "rumor", "text"),
            *("content", "title", "说法", "传言", "谣言", "内容", "标题", "說法", "內容", "標題"),
        ],
        "rating": [
            *("original rating", "rating", "verdict", "label", "accuracy", "textual rating"),
            *("result", "评级", "结论", "判定", "结果", "評級", "結論", "結果", "查核結果"),
        ],
        "normalised_rating": ["normalised rating", "normalized rating", "rating"],
        "explanation": ["explanation", "summary", "reason", "解释", "说明", "解釋", "說明"],
        "publisher": [
            "publisher",
            "fact checker",
            "organisation",
            "organization",
            "发布者",
            "机构",
        ],
        "url": ["url", "link", "source url", "reference url", "review url", "链接", "网址", "連結"],
        "source": ["source", "来源", "來源"],
        "date": ["date", "date published", "published", "review date", "日期", "发布日期"],
        "language": ["language", "lang", "语言", "語言"],
        "translated_claim": ["translated claim"],
        "translated_explanation": ["translated explanation"],
        "wordings": ["wordings"],
        "opposites": ["opposites"],
        "origin": ["origin"],
    },
    required=("claim", "rating"),
)

# Excel holds no more in one cell, and an export must lose nothing.
LONGEST_FIELD = 32_000

_SPACE_OR_UNSTORABLE = regex.compile(r"[\s\p{Cc}\p{Cs}\ufffe\uffff]+")
_WEB_LINK = regex.compile(r"(?i)(https?://)?(?:[\w-]+\.)*[\w-]+(?(1)|\.[a-z]{2,})(:\d+)?([/?#].*)?")


@dataclass
class Import:
    """The fact-checks that a file gave, with notes on its doubtful rows."""

    entries: list[FactCheck] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: int = 0

    def summary(self, stored: Counter[str]) -> str:
        return (
            f"Added {stored['added']:,}, updated {stored['updated']:,}, "
            f"already there {stored['unchanged']:,}, skipped {self.skipped:,}"
        )


def read_fact_checks(path: Path, date_order: DateOrder | None = None) -> Import:
    found = from_rows(read_rows(path, COLUMNS, unwrap), date_order)
    if not found.entries:
        raise InputError(f"{path} holds no fact-check; each needs a claim and a rating")
    return found


def from_rows(rows: Sequence[Row], date_order: DateOrder | None = None) -> Import:
    date_order = date_order or infer_order(row.values.get("date") for row in rows)
    found = Import()
    first_places: dict[str, str] = {}
    for row in tqdm(rows, "Reading", unit=" rows", leave=False, delay=1):
        try:
            entry, notes = read_entry(row.values, date_order)
        except ValueError as error:
            raise InputError(f"{row.place}: {error}. Nothing was imported") from error
        first_place = first_places.setdefault(entry.fingerprint, row.place)
        if not entry.claim:
            notes = ["skipped: it has no claim"]
        elif not (entry.original_rating or entry.url or entry.explanation):
            # Such as a heading between groups of rows, or a note under the table.
            notes = ["skipped: it has no rating, link or explanation"]
        elif first_place != row.place:
            notes = [f"skipped: it repeats {first_place}"]
        else:
            found.entries.append(entry)
        found.notes += [f"{row.place}: {note}" for note in notes]
    found.skipped = len(rows) - len(found.entries)
    return found


def read_entry(values: dict[str, Any], date_order: DateOrder | None) -> tuple[FactCheck, list[str]]:
    """Make a fact-check of one row, with notes on it. Raises ValueError."""

    def text(name: str) -> str:
        return _text(values.get(name), name)

    notes = []
    label = text("rating")
    rating = normalise_rating(label)
    if rating == "unrated":
        rating = normalise_rating(text("normalised_rating"))
    if rating == "unrated" and label.lower() != "unrated":
        notes.append(f'unknown rating "{label}", left unrated' if label else "no rating")
    # A column named "source" holds a link in some sheets and a name in others.
    source_link = _web_link(text("source"))
    url = _web_link(text("url")) or source_link
    if text("url") and not _web_link(text("url")):
        notes.append(f'"{text("url")[:60]}" is not an http or https link, left out')
    publisher = text("publisher") or ("" if source_link else text("source"))
    entry = FactCheck(
        claim=text("claim"),
        rating=rating,
        original_rating=label,
        explanation=text("explanation"),
        publisher=publisher or (urlsplit(url).hostname or "").removeprefix("www."),
        url=url,
        date=iso_date(values.get("date"), date_order) if text("claim") else None,
        language=text("language").lower() or detect_language(text("claim")),
        translated_claim=text("translated_claim"),
        translated_explanation=text("translated_explanation"),
        wordings=_lines(values.get("wordings"), "wordings"),
        opposites=_lines(values.get("opposites"), "opposites"),
        origin=text("origin"),
    )
    return entry, notes


def _text(value: Any, name: str) -> str:
    if isinstance(value, list | dict):
        raise ValueError(f"{name} must be text, not a list or an object")
    text = "" if value is None else _SPACE_OR_UNSTORABLE.sub(" ", str(value)).strip()
    if len(text) > LONGEST_FIELD:
        raise ValueError(f"{name} is longer than {LONGEST_FIELD:,} characters")
    return unicodedata.normalize("NFC", text)


def _lines(value: Any, name: str) -> tuple[str, ...]:
    """Read a JSON list, or a cell with one item on each line."""
    items = value if isinstance(value, list) else str(value or "").splitlines()
    return tuple(filter(None, (_text(item, name) for item in items)))


def _web_link(text: str) -> str:
    link = _WEB_LINK.fullmatch(text)
    if not link:
        return ""
    return (text if link[1] else f"https://{text}").replace(" ", "%20")
