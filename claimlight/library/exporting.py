"""Write fact-checks in a form that imports again without loss."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from claimlight.library.entry import FactCheck
from claimlight.library.fields import EPOCH, MILLISECOND
from claimlight.library.ratings import Meaning, meaning_of
from claimlight.tables.writing import TABLE_SUFFIXES, continued, new_file, write_records


def export(entries: Sequence[FactCheck], path: Path) -> None:
    records, suffix = [_record(entry) for entry in entries], path.suffix.lower()
    with new_file(path, (*TABLE_SUFFIXES, ".jsonl", ".json")) as partial:
        if suffix == ".json":
            partial.write_text(json.dumps(records, ensure_ascii=False) + "\n", encoding="utf-8")
            return
        if suffix in TABLE_SUFFIXES:
            records = [{name: as_cell(value) for name, value in one.items()} for one in records]
        if suffix == ".xlsx":
            records = list(map(continued, records))
        names = (name for one in (_record(FactCheck("", "unrated")), *records) for name in one)
        write_records(partial, list(dict.fromkeys(names)), records)


def _record(entry: FactCheck) -> dict[str, Any]:
    """Name an entry's fields as import does: `rating` is the publisher's label."""
    fields = asdict(entry)
    del fields["id"], fields["source_id"], fields["is_edited"]
    # A spreadsheet would round a count of milliseconds, but leaves this as text.
    moment = (EPOCH + entry.revised * MILLISECOND).isoformat(timespec="milliseconds")
    return {
        "claim": fields.pop("claim"),
        "rating": fields.pop("original_rating"),
        "normalised_rating": fields.pop("rating"),
        **fields,
        "revised": moment if entry.revised else "",
        "rating_override": "" if _is_as_labelled(entry) else entry.rating,
    }


def _is_as_labelled(entry: FactCheck) -> bool:
    """Tell whether import would give the entry its rating and category unaided."""
    label = meaning_of(entry.original_rating) or Meaning("unrated")
    return label.rating in ("unrated", entry.rating) and bool(entry.category or not label.category)


def as_cell(value: str | tuple[str, ...] | None) -> str:
    return "\n".join(value) if isinstance(value, tuple) else str(value or "")
