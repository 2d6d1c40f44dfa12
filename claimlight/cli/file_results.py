"""Check a file's rows, and write each with its result: as a table, JSON Lines or a page."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from itertools import islice, starmap
from pathlib import Path
from typing import Any

from claimlight.chat.lead import lead_of
from claimlight.chat.replies import check_reply, reply_language, suspect_words
from claimlight.results import Check, evidence_of
from claimlight.tables.cells import cell_text
from claimlight.tables.messages import MessageRow
from claimlight.tables.writing import TABLE_SUFFIXES, write_records
from claimlight.web.pages import card, editors_reply, inline_styles, templates

SUFFIXES = (*TABLE_SUFFIXES, ".jsonl", ".html")
RESULTS = (
    *("verdict", "basis", "fake_probability", "suspect_words"),
    *("fact_check", "fact_check_rating", "fact_check_stance", "fact_check_url", "error"),
    *("headline", "advice", "fact_check_match", "signs", "scam"),
)


BATCH = 32

# A row with a fault has no check.
Checked = tuple[MessageRow, Check | None]


def check_rows(
    rows: Iterable[MessageRow], check_all: Callable[[Sequence[str]], list[Check]]
) -> Iterator[Checked]:
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH)):
        checks = iter(check_all([row.text for row in batch if not row.fault]))
        yield from ((row, None if row.fault else next(checks)) for row in batch)


def write_results(path: Path, columns: Sequence[str], checked: Iterable[Checked]) -> None:
    """Write rows with their results. A result named like one of the `columns` gets a prefix."""
    results = [*RESULTS, "check"] if path.suffix.lower() == ".jsonl" else RESULTS
    names = {name: _unused(name, columns) for name in results}

    def record(row: MessageRow, check: Check | None) -> dict[str, Any]:
        result = _result(row, check)
        return row.values | {names[name]: result.get(name) for name in results}

    records = starmap(record, checked)
    write_records(path, [*columns, *names.values()], records)


def write_report(path: Path, name: str, checked: Iterable[Checked]) -> None:
    counts: Counter[str] = Counter()

    def shown(row: MessageRow, check: Check | None) -> dict[str, Any]:
        reply = editors_reply(check) if check else None
        counts[reply.headline if reply else "Not checked"] += 1
        cells = {column: cell_text(value).strip() for column, value in row.values.items()}
        others = {column: text for column, text in cells.items() if text and text != row.text}
        return {**vars(row), "others": others, "card": reply and card(reply)}

    page = templates.get_template("report.html").generate(
        name=name,
        today=date.today(),
        styles=inline_styles("page.css", "card.css", "report.css"),
        rows=(shown(row, check) for row, check in checked),
        counts=counts,
    )
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.writelines(page)


def _result(row: MessageRow, check: Check | None) -> dict[str, Any]:
    if not check:
        return {"error": f"{row.place}: {row.fault}"}
    reply = check_reply(check, reply_language(check.text))
    result: dict[str, Any] = {
        "verdict": check.verdict,
        "basis": check.basis,
        "fake_probability": check.fake_probability,
        "suspect_words": ", ".join(suspect_words(check)),
        "headline": reply.headline,
        "advice": reply.advice,
        "signs": "; ".join(f"{one.name}: {' | '.join(one.quotes)}" for one in reply.signs),
        "scam": check.scam,
        "check": check.to_dict(),
    }
    if nearest := lead_of(check).evidence or next(iter(evidence_of(check)), None):
        result |= {
            "fact_check": nearest.claim,
            "fact_check_rating": nearest.rating,
            "fact_check_stance": nearest.stance,
            "fact_check_url": nearest.url,
            "fact_check_match": nearest.match,
        }
    return result


def _unused(name: str, columns: Sequence[str]) -> str:
    is_taken = name in (column.casefold() for column in columns)
    return _unused(f"claimlight_{name}", columns) if is_taken else name
