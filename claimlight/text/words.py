"""Find the words of a text, and work with spans. No word ever ends inside a visible character."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate, islice
from typing import Any

import regex

from claimlight.languages import LANGUAGES
from claimlight.paths import cache_folder
from claimlight.text.scripts import simplified_character

Span = tuple[int, int]

FUNCTION_WORDS = frozenset(
    word for one in LANGUAGES.values() for word in one.FUNCTION_WORDS.split()
)

_LETTERS = r"(?:(?=[\p{L}\p{N}])(?!\p{Han})\X\p{Cf}*)+"
_WORD = regex.compile(
    rf"(?P<chinese>(?:(?=\p{{Han}})\X){{1,200}})"
    rf"|{_LETTERS}(?:(?:['’-]|(?<=\d)[.,:](?=\d)){_LETTERS})*%?"
)
# At each flag, \X alone would count back over all the flags before it.
GRAPHEME = regex.compile(r"\p{RI}{1,2}[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*|\X")


def overlaps(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def hull(spans: Iterable[Span]) -> Span:
    starts, ends = zip(*spans, strict=True)
    return min(starts), max(ends)


def character_boundaries(text: str) -> set[int]:
    """The offsets at which no visible character is cut."""
    return {grapheme.start() for grapheme in GRAPHEME.finditer(text)} | {len(text)}


def shortened(text: str, most: int) -> str:
    """Cut after so many visible characters."""
    kept = "".join(grapheme[0] for grapheme in islice(GRAPHEME.finditer(text), most))
    return text if kept == text else f"{kept}…"


def word_spans(text: str) -> list[Span]:
    boundaries = character_boundaries(text)
    spans: list[Span] = []
    for match in _WORD.finditer(text):
        spans += _chinese_words(match) if match["chinese"] else [match.span()]
    return [(start, end) for start, end in spans if start in boundaries and end in boundaries]


@lru_cache(maxsize=1)
def tagged_words(chinese: str) -> list[tuple[Span, str]]:
    """Each word with its part of speech. Unlike the dictionary, this finds unknown names."""
    words = list(_tagger().cut(chinese))
    ends = accumulate(len(word.word) for word in words)
    return [((end - len(one.word), end), one.flag) for one, end in zip(words, ends, strict=True)]


def _chinese_words(run: regex.Match[str]) -> Iterator[Span]:
    """Cut a run of Chinese into words.

    jieba is given one code point for each visible character, without selectors or marks, and in the
    Simplified script, which alone its dictionary knows.
    """
    graphemes = GRAPHEME.findall(run[0])
    offsets = list(accumulate(map(len, graphemes), initial=run.start()))
    characters = "".join(simplified_character(grapheme[0]) for grapheme in graphemes)
    for _, start, end in _jieba().tokenize(characters):
        yield offsets[start], offsets[end]


@cache
def _jieba() -> Any:
    with warnings.catch_warnings(action="ignore"):
        import jieba

    jieba.setLogLevel(logging.WARNING)
    tokenizer = jieba.Tokenizer()
    # Its default is a predictable file in the shared temporary folder.
    tokenizer.tmp_dir = str(cache_folder("jieba"))
    return tokenizer


@cache
def _tagger() -> Any:
    tokenizer = _jieba()
    from jieba import posseg

    # Importing it has already read the dictionary's tags, into a tagger of its own.
    posseg.dt.tokenizer = tokenizer
    return posseg.dt
