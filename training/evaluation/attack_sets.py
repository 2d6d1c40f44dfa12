"""The Chinese data sets on which `claimlight eval attack` trains and attacks a victim."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from claimlight.library.datasets import dataset_files

Labelled = tuple[str, str]


class AttackSet(NamedTuple):
    train: list[Labelled]
    dev: list[Labelled]


def load_attack_set(name: str) -> AttackSet:
    """Load a set. Its last file is for development, and none of those texts is trained on."""
    *training, dev = map(ATTACK_SETS[name], dataset_files(name))
    held_out = {text for text, _ in dev}
    return AttackSet([row for rows in training for row in rows if row[0] not in held_out], dev)


def _iflytek(path: Path) -> list[Labelled]:
    return [(row["sentence"], row["label_des"]) for row in map(json.loads, _lines(path))]


def _thucnews(path: Path) -> list[Labelled]:
    return [(text, label) for text, _, label in (line.rpartition("\t") for line in _lines(path))]


def _ewect(path: Path) -> list[Labelled]:
    return [(row["content"], row["label"]) for row in json.loads(path.read_bytes())]


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").strip().split("\n")


ATTACK_SETS: dict[str, Callable[[Path], list[Labelled]]] = {
    "iflytek": _iflytek,
    "thucnews": _thucnews,
    "ewect": _ewect,
}
