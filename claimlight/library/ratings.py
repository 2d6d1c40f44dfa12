"""Map fact-checkers' own labels to claimlight's ratings."""

import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import regex

from claimlight.results import Category, Rating
from claimlight.tables.cells import normalise_name

# "True?" asks, "True*" hedges and "≠ true" denies.
_DOUBT = regex.compile(r"[?¿]")
_HEDGE = regex.compile(r"[~≈≠¬❌✗✘×]|\.\.\.|^[^*]+\*$")
_BEFORE_A_SENTENCE = regex.compile(r"【([^】]+)】|([^:。.]+)(?:[:。]|\. )")


class Meaning(NamedTuple):
    rating: Rating
    category: Category = ""


def normalise_rating(label: str) -> Rating:
    return (meaning_of(label) or Meaning("unrated")).rating


@lru_cache(maxsize=1024)
def meaning_of(label: str) -> Meaning | None:
    """Look a label up, whole or at the head of a sentence: "False: the photo is from 2015"."""
    label = unicodedata.normalize("NFKC", label).strip()
    if whole := _look_up(label):
        return None if whole.rating == "true" and _HEDGE.search(label) else whole
    head = _BEFORE_A_SENTENCE.match(label)
    meaning = _look_up(head[1] or head[2]) if head else None
    # What follows "True:" may take it back.
    return meaning if meaning and meaning.rating != "true" else None


def _look_up(label: str) -> Meaning | None:
    return None if _DOUBT.search(label) else _meanings().get(normalise_name(label))


@cache
def _meanings() -> dict[str, Meaning]:
    source = files("claimlight.library").joinpath("ratings.toml").read_text(encoding="utf-8")
    lists = tomllib.loads(source)
    groups = [(Meaning(rating), labels) for rating, labels in lists["ratings"].items()]
    for category, group in lists["categories"].items():
        groups.append((Meaning(group["rating"], category), group["labels"]))
    return {normalise_name(label): meaning for meaning, labels in groups for label in labels}
