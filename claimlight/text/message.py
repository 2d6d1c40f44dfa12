"""A message, and the forms in which it is compared with others."""

from dataclasses import dataclass
from functools import cached_property

from claimlight.text.resemblance import gist
from claimlight.text.statements import Statement, read_statements
from claimlight.text.terms import plain
from claimlight.text.words import Span, word_spans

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
        return gist(self.statements or [Statement(*self.span, self.plain)])

    @property
    def span(self) -> Span:
        """From the first statement to the last."""
        own = self.statements
        return (own[0].start, own[-1].end) if own else (0, len(self.text))


def _words(text: str) -> str:
    return " ".join(text[start:end] for start, end in word_spans(text))
