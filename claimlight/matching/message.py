"""A message or a claim, and the forms in which it is compared with others."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import regex

from claimlight.text.cleaning import AlignedText
from claimlight.text.links import links_in, without_links
from claimlight.text.normalising import normalise, normalise_for_search
from claimlight.text.pasted import as_written
from claimlight.text.sentences import chunk_spans
from claimlight.text.words import FUNCTION_WORDS, Span, hull, overlaps, word_spans

FEWEST_WORDS = 3

# With the signs and points of numbers, which change what is said.
_LETTER = regex.compile(
    r"[\p{L}\p{N}\p{M}\p{Sc}%≠]|[<>≤≥](?= ?\d)|(?<![\w.])[-−](?=\d)|(?<=\d)[./:](?=\d)"
)


@dataclass(frozen=True)
class Message:
    """A text with its derived forms, each computed once. Spans are offsets into `text`."""

    text: str

    @cached_property
    def written(self) -> str:
        return as_written(self.text)

    @cached_property
    def normalised(self) -> AlignedText:
        return normalise(self.written)

    @cached_property
    def chunks(self) -> list[Span]:
        return chunk_spans(self.written)

    @cached_property
    def letters(self) -> AlignedText:
        """The bare letters, alike whatever the spacing, punctuation, case, script or links."""
        whole = self.normalised
        kept = [letter.start() for letter in _LETTER.finditer(whole.text)]
        return AlignedText(
            "".join(whole.text[at] for at in kept), tuple(whole.origins[at] for at in kept)
        )

    @cached_property
    def emoji(self) -> set[str]:
        return set(regex.findall(r"\p{Extended_Pictographic}", self.text))

    @cached_property
    def links(self) -> set[str]:
        return links_in(self.text)

    @cached_property
    def beside_links(self) -> "Message":
        return Message(without_links(self.text)) if self.links else self

    @cached_property
    def says_little(self) -> bool:
        """Whether it has hardly any content words, like "look at this video"."""
        text = self.beside_links.normalised.text
        words = (text[start:end] for start, end in word_spans(text))
        return sum(word not in FUNCTION_WORDS for word in words) < FEWEST_WORDS

    @property
    def span(self) -> Span:
        return hull(self.chunks or [(0, len(self.text))])

    def sentences_of(self, span: Span) -> Span:
        return hull([span, *(one for one in self.chunks if overlaps(one, span))])

    def query(self, span: Span) -> str:
        first, last = (bisect_left(self.normalised.origins, at) for at in span)
        return as_query(self.normalised.text[first:last])


def as_query(text: str) -> str:
    """Normalise a text for search, without its closing punctuation."""
    return normalise_for_search(text).strip(" .!。")
