"""Tell whether two messages are copies of one rumour, as forwarding changes it."""

from collections.abc import Sequence, Set

import regex

from claimlight.text.denials import count_negations
from claimlight.text.statements import Statement
from claimlight.text.terms import terms

LEAST_SHARED = 0.75
# Where one message holds all of the other.
LEAST_SHARED_WITHIN = 0.55

_NUMBER = regex.compile(r"\d+(?:\.\d+)?")
# Marks what two copies must have exactly alike.
_EXACT = "="


def gist(statements: Sequence[Statement]) -> frozenset[str]:
    """What is stated, in units small enough to survive a typing mistake."""
    text = " ".join(f"{one.text} {one.rest}" for one in statements)
    negations = count_negations(text) + sum(one.denied for one in statements)
    exact = ",".join([str(negations), *sorted(set(_NUMBER.findall(text)))])
    return frozenset(unit for term in terms(text) for unit in _units(term)) | {_EXACT + exact}


def resemblance(one: Set[str], other: Set[str]) -> float:
    """The share that two gists have in common; 0 unless they are near-duplicates."""
    shared = len(one & other) / len(one | other)
    least = LEAST_SHARED_WITHIN if one <= other or other <= one else LEAST_SHARED
    is_near = shared >= least and not any(unit.startswith(_EXACT) for unit in one ^ other)
    return shared if is_near else 0.0


def _units(term: str) -> list[str]:
    return [f" {term} "[at : at + 3] for at in range(len(term))] if term.isascii() else [term]
