"""Write fact-checks in a form that imports again without loss."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from claimlight.library.entry import FactCheck
from claimlight.tables.writing import TABLE_SUFFIXES, new_file, write_records


def export(entries: Sequence[FactCheck], path: Path) -> None:
    records = [_record(entry) for entry in entries]
    with new_file(path, (*TABLE_SUFFIXES, ".jsonl", ".json")) as partial:
        if path.suffix.lower() == ".json":
            partial.write_text(json.dumps(records, ensure_ascii=False) + "\n", encoding="utf-8")
            return
        if path.suffix.lower() in TABLE_SUFFIXES:
            records = [{name: as_cell(value) for name, value in one.items()} for one in records]
        write_records(partial, list(_record(FactCheck("", "unrated"))), records)


def _record(entry: FactCheck) -> dict[str, Any]:
    """Name an entry's fields as import does: `rating` is the publisher's label."""
    fields = asdict(entry)
    del fields["id"], fields["revised"], fields["source_id"], fields["is_edited"]
    return {
        "claim": fields.pop("claim"),
        "rating": fields.pop("original_rating"),
        "normalised_rating": fields.pop("rating"),
        **fields,
    }


def as_cell(value: str | tuple[str, ...] | None) -> str:
    return "\n".join(value) if isinstance(value, tuple) else str(value or "")
