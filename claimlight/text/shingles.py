"""Tell whether two messages are copies of one rumour, as forwarding changes it."""

from collections.abc import Iterator, Set

import regex

from claimlight.text.normalising import normalise_for_search, terms
from claimlight.text.pasted import as_written

LEAST_SHARED = 0.75
# Where one message holds all of the other.
LEAST_SHARED_WITHIN = 0.55
REACH = 30

# Small things that change a claim: negations, numbers, and the letter of a vitamin.
_NEGATION = r"\b(?:no|not|never|cannot|myth|false|\w+n't|(?:do|does|did|is|ca|wo)nt)\b|[不没无未非]"
_QUALIFIER = regex.compile(rf"(?P<negation>{_NEGATION})|\d+(?:\.\d+)?|(?<= )[b-hj-z](?= )")
_BINDS = "="


def shingles(text: str) -> frozenset[str]:
    """Cut a text into units small enough to survive a typing mistake, and add its qualifiers.

    Never empty: a message with no words resembles only itself.
    """
    spelled = normalise_for_search(as_written(text))
    units = (unit for term in terms(spelled) for unit in _units(term))
    return frozenset([*units, *_qualifiers(spelled)] or [text])


def similarity_of_copies(one: Set[str], other: Set[str]) -> float:
    """The share that two sets of shingles have in common; 0 unless they are near-duplicates.

    A word that both have must be qualified alike. So "was not poisoned" sets a copy apart, and
    an added "don't ignore this" does not.
    """
    common = one & other
    shared = len(common) / max(len(one | other), 1)
    if shared < (LEAST_SHARED_WITHIN if one <= other or other <= one else LEAST_SHARED):
        return 0.0
    qualified = (unit.partition(_BINDS)[2] for unit in one ^ other if _BINDS in unit)
    return 0.0 if any(set(_units(term)) <= common for term in qualified) else shared


def _qualifiers(text: str) -> Iterator[str]:
    """Yield each qualifier bound to the word after it, or else the one before: "not=poison"."""
    for found in _QUALIFIER.finditer(text):
        after = terms(text[found.end() : found.end() + REACH])[:1]
        for term in after or terms(text[max(found.start() - REACH, 0) : found.start()])[-1:]:
            name = "not" if found["negation"] else found[0]
            yield f"{name}{_BINDS}{term if term.isascii() else term[0]}"


def _units(term: str) -> list[str]:
    return [f" {term} "[at : at + 3] for at in range(len(term))] if term.isascii() else [term]
