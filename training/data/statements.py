"""Model-written statements of well-known myths and truths, and libraries to judge them by."""

import csv
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from claimlight.library.datasets import read_dataset_table
from claimlight.library.entry import FactCheck
from claimlight.library.store import starter_entries
from claimlight.paths import shipped

from ..matching.labels import read_rows
from .examples import fingerprint
from .sources import written

RIGHT = {"myth": "fake", "truth": "real"}
WRONG = {"myth": "real", "truth": "fake"}


def statement_rows(name: str) -> list[Any]:
    path = shipped("data") / "statements" / f"{name}.tsv"
    rows = read_dataset_table(path, sep="\t", quoting=csv.QUOTE_NONE)
    return [SimpleNamespace(**row) for row in rows]


def unseen_statements(split: str) -> list[Any]:
    """Read the statements that neither the library nor the training data holds word for word."""
    seen = [text for one in starter_entries() for text in (*one.all_wordings, *one.opposites)]
    seen += [example.text for example in written() if example.split == "train"]
    seen += [row["message"] for row in read_rows("written")]
    keys = set(map(fingerprint, seen))
    return [row for row in statement_rows(split) if fingerprint(row.text) not in keys]


def starter_libraries() -> dict[str, list[FactCheck]]:
    entries = list(starter_entries())
    bare = [replace(entry, wordings=(), opposites=()) for entry in entries]
    return {"as shipped": entries, "without extra wordings": bare}
