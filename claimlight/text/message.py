"""A message, and the forms in which it is compared with others."""

from dataclasses import dataclass
from functools import cached_property

import regex

from claimlight.text.cleaning import LINK
from claimlight.text.resemblance import gist
from claimlight.text.statements import Statement, read_statements
from claimlight.text.terms import plain, terms
from claimlight.text.words import Span, word_spans

FEWEST_TERMS = 3

_SIGN = regex.compile(r"[<>≤≥](?= ?\d)|(?<![\w.])[-−](?=\d)")

# A statement's words, and whether the message calls it false.
Assertion = tuple[str, bool]


@dataclass(frozen=True)
class Message:
    text: str

    @cached_property
    def plain(self) -> str:
        return plain(self.text)

    @cached_property
    def words(self) -> str:
        return _words(self.plain)

    @cached_property
    def statements(self) -> list[Statement]:
        """Without the sentences that state nothing."""
        return [statement for statement in read_statements(self.text) if statement.text]

    @cached_property
    def assertions(self) -> list[Assertion]:
        return [(_words(f"{one.text} {one.rest}"), one.denied) for one in self.statements]

    @cached_property
    def gist(self) -> frozenset[str]:
        """Never empty: a message with no words resembles only itself."""
        return gist(self.statements or [Statement(*self.span, self.plain)]) or frozenset(
            [self.text]
        )

    @cached_property
    def links(self) -> set[str]:
        return {
            link[0].rstrip(".,!?)").lower() for link in regex.finditer(LINK, self.text, regex.I)
        }

    @cached_property
    def says_little(self) -> bool:
        """Like "look at this video", which could stand in any message."""
        return len(terms(" ".join(one.text for one in self.statements))) < FEWEST_TERMS

    @property
    def span(self) -> Span:
        """From the first statement to the last."""
        own = self.statements
        return (own[0].start, own[-1].end) if own else (0, len(self.text))


def _words(text: str) -> str:
    """With the signs before numbers, and no other punctuation."""
    spans = sorted([*word_spans(text), *(sign.span() for sign in _SIGN.finditer(text))])
    return " ".join(text[start:end] for start, end in spans)
