"""Map fact-checkers' own labels to claimlight's ratings."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from claimlight.results import Rating
from claimlight.tables.cells import normalise_name


def normalise_rating(label: str) -> Rating:
    # "True?" asks; it does not rate.
    return "unrated" if "?" in label else _ratings().get(normalise_name(label), "unrated")


@cache
def _ratings() -> dict[str, Any]:
    source = files("claimlight.library").joinpath("ratings.toml").read_text(encoding="utf-8")
    labelled = tomllib.loads(source).items()
    return {normalise_name(label): rating for rating, labels in labelled for label in labels}
