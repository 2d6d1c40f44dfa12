"""The model-labelled and model-written data in data/matching, which its README describes."""

import csv
from dataclasses import dataclass
from typing import Any

from claimlight.library.datasets import read_dataset_table
from claimlight.paths import shipped
from claimlight.text.words import Span


@dataclass(frozen=True)
class Label:
    """How a message stands to a claim.

    `side` is passes, asks, refutes, unclear or other. `more`: it claims something else too.
    """

    side: str
    more: bool = False
    span: Span | None = None

    @classmethod
    def of(cls, row: dict[str, str]) -> "Label":
        span = (int(row["start"]), int(row["end"])) if row.get("start") else None
        return cls(row["label"].rstrip("+"), row["label"].endswith("+"), span)


def read_rows(name: str) -> list[dict[str, Any]]:
    path = shipped("data") / "matching" / f"{name}.tsv"
    return read_dataset_table(path, sep="\t", quoting=csv.QUOTE_NONE)
