"""Read a collection's files, and tidy their text."""

import html
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import regex

from claimlight.library.datasets import dataset_files, read_dataset_table
from claimlight.text.sentences import sentence_spans

Record = dict[str, Any]

# In UTF-8, which gives Chinese and English about the same room.
EXPLANATION_BYTES = 600


def records(name: str) -> Iterator[Record]:
    for path in dataset_files(name):
        yield from read_records(path)


def read_records(path: Path) -> list[Record]:
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_bytes().splitlines()]
    return json.loads(path.read_bytes()) if path.suffix == ".json" else read_dataset_table(path)


def plain(markup: str) -> str:
    """Remove tags, entities and runs of space."""
    return " ".join(html.unescape(regex.sub(r"</?[a-zA-Z][^>]*>", " ", markup)).split())


def opening(text: str) -> str:
    """Keep the first sentences that fit an explanation, or cut the first if even it is too long."""
    room = len(text.encode()[:EXPLANATION_BYTES].decode(errors="ignore"))
    if room == len(text):
        return text
    ends = [end for _, end in sentence_spans(text) if room // 3 < end <= room]
    return text[: ends[-1]] if ends else f"{text[:room]}…"
