"""A labelled text, and the rules that put it in one split only."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from claimlight.text.cleaning import clean

# `not_fake` is for posts that are no rumour but may or may not hold a claim.
Label = Literal["fake", "real", "not_fake", "no_claim"]
Split = Literal["train", "dev", "test"]


@dataclass(frozen=True)
class Example:
    text: str
    label: Label
    language: str
    source: str
    split: Split

    @cached_property
    def key(self) -> str:
        return fingerprint(self.text)


def letters(text: str) -> str:
    """Keep the bare letters, equal for copies that differ in links, case or punctuation."""
    return "".join(filter(str.isalnum, clean(text).text))


def fingerprint(text: str) -> str:
    """Keep the first letters, equal for copies that differ in a long tail too."""
    return letters(text)[:80]


def split_by_hash(group: str, dev: int = 10, test: int = 15) -> Split:
    """A stable split, in percent, for sets that come with none."""
    bucket = zlib.crc32(group.encode()) % 100
    if bucket < test:
        return "test"
    return "dev" if bucket < test + dev else "train"
