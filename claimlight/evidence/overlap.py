"""Checks on words and numbers, where the entailment model is careless. Text is plain spelling."""

from collections.abc import Sequence

import regex

from claimlight.evidence.search import Match
from claimlight.text.denials import is_negative
from claimlight.text.language import has_chinese
from claimlight.text.terms import plain, terms

LEAST_SHARED = 0.3
MOST_NEW_IN_ONE_CLAUSE = 0.34
MOST_NEW_IN_SEVERAL = 0.12

# Words that change how a thing is said, and seldom what is said.
_DEGREE_STEMS = """
    can could may realli just veri lot much normal usual actual peopl person ani rais risk get
    会 能 可 以 很 正 常 般 人 造 成 导 致 引 起
"""
_DEGREE = frozenset(_DEGREE_STEMS.split())
_NUMBER = regex.compile(r"(?<![a-z\d.-])\d++(?:\.\d+)?+(?!g\b)")
_JOINED = regex.compile(
    r"[,;]|\b(?:and|but|because|so|by|while|only|unless|if)\b|[但才还而且]|因为|只有"
)


def in_language_of(text: str, wordings: Sequence[str]) -> list[str]:
    """Entailment is surer within a language, so the other is used only where there is no choice."""
    return [one for one in wordings if has_chinese(one) == has_chinese(text)] or list(wordings)


def shares_subject(text: str, match: Match) -> bool:
    """Whether the text has a fair part of some wording's terms, or is in another language."""
    own = _units(text)
    wordings = in_language_of(text, [*match.wordings, *match.opposites])
    return has_chinese(wordings[0]) != has_chinese(text) or any(
        len(own & units) >= LEAST_SHARED * len(units) for units in map(_units, wordings)
    )


def adds_little(text: str, match: Match) -> bool:
    """Whether nearly all its terms are the fact-check's. A second clause can make a second claim
    with one new word, so it is allowed fewer."""
    explanations = match.entry.explanation, match.entry.translated_explanation
    known = _units(" ".join([*match.wordings, *match.opposites, *map(plain, explanations)]))
    own = _units(text)
    most = MOST_NEW_IN_SEVERAL if _JOINED.search(text) else MOST_NEW_IN_ONE_CLAUSE
    return len(own - known) <= most * len(own)


def numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(text))


def numbers_differ(text: str, wording: str) -> bool:
    own, other = numbers(text), numbers(wording)
    return bool(own and other and not own & other)


def changes_a_number(text: str, wording: str) -> bool:
    """The same words with another number: with other words, it may be another unit or subject."""
    only_numbers = all(map(_NUMBER.match, _units(text) - _units(wording)))
    return numbers_differ(text, wording) and only_numbers and not is_negative(text)


def _units(text: str) -> set[str]:
    """English stems and Chinese characters, without negations, which entailment judges."""
    units = {term for term in terms(text) if len(term) == 1 or not has_chinese(term)}
    return {unit for unit in units if not is_negative(unit)} - _DEGREE
