"""Is a message about this claim, and in which words?"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from numpy.typing import NDArray

from claimlight.matching.adapter import Adapter
from claimlight.matching.message import Message
from claimlight.matching.pairs import NO_OFFSET, Encoded, encode, matcher_pair
from claimlight.runtime.blueprint import Blueprint
from claimlight.runtime.model import load
from claimlight.text.words import Span


class Question(NamedTuple):
    """A claim, and the part of the message in which to look for it."""

    claim: str
    focus: Span


class Match(NamedTuple):
    """`pieces` are the parts of the message that make the claim."""

    score: float
    pieces: tuple[Span, ...]


class Matcher(Protocol):
    def __call__(self, message: Message, questions: Sequence[Question]) -> list[Match]: ...


class TrainedMatcher:
    def __init__(self, folder: Path) -> None:
        adapter = Adapter.load(folder, "matcher")
        self.thresholds = adapter.thresholds
        self._model = load(Blueprint("matcher", adapter.pretrained, folder))

    def __call__(self, message: Message, questions: Sequence[Question]) -> list[Match]:
        vocabulary = self._model.vocabulary
        encoded = encode(vocabulary, message)
        pairs = [
            matcher_pair(vocabulary, encode(vocabulary, Message(claim)), encoded, focus)
            for claim, focus in questions
        ]
        scores = self._model([pair.ids for pair in pairs])
        return [_match(message.text, *both) for both in zip(pairs, scores, strict=True)]


def _match(text: str, pair: Encoded, scores: NDArray) -> Match:
    making = scores[:, 1] * (pair.offsets[:, 0] != NO_OFFSET)
    pieces = pair.offsets[making > making.max() / 2].tolist()
    # A far full stop would stretch the claim over the sentences between.
    worded = ((start, end) for start, end in pieces if any(map(str.isalnum, text[start:end])))
    return Match(float(scores[0, 0]), tuple(worded))
