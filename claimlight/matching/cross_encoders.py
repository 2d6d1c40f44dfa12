"""The matcher and the stance model: is a message about a claim, in which words, on which side?"""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple, Protocol

from numpy.typing import NDArray

from claimlight.inference.model import load
from claimlight.inference.spec import AdapterConfig, ModelSpec
from claimlight.matching.message import Message
from claimlight.matching.pairs import (
    NO_OFFSET,
    PAIRINGS,
    Encoded,
    encode,
)
from claimlight.text.words import Span


class ClaimQuery(NamedTuple):
    """A claim, and the part of the message in which to look for it."""

    claim: str
    focus: Span


class Match(NamedTuple):
    """The matcher's score, and the `pieces` of the message that make the claim."""

    score: float
    pieces: tuple[Span, ...]


class Matcher(Protocol):
    def __call__(self, message: Message, questions: Sequence[ClaimQuery]) -> list[Match]: ...


class CrossEncoder:
    """A trained model that reads claims beside a message."""

    job: ClassVar[str]

    def __init__(self, folder: Path) -> None:
        adapter = AdapterConfig.load(folder, self.job)
        self.thresholds = adapter.thresholds
        self._model = load(ModelSpec(self.job, adapter.pretrained, folder))

    def _pairs(self, message: Encoded, questions: Sequence[ClaimQuery]) -> list[Encoded]:
        vocabulary, pair = self._model.vocabulary, PAIRINGS[self.job]
        return [
            pair(vocabulary, encode(vocabulary, Message(claim)), message, focus)
            for claim, focus in questions
        ]


class TrainedMatcher(CrossEncoder):
    job = "matcher"

    def __call__(self, message: Message, questions: Sequence[ClaimQuery]) -> list[Match]:
        pairs = self._pairs(encode(self._model.vocabulary, message), questions)
        scores = self._model([pair.ids for pair in pairs])
        return [_match(message.text, *both) for both in zip(pairs, scores, strict=True)]


def _match(text: str, pair: Encoded, scores: NDArray) -> Match:
    making = scores[:, 1] * (pair.offsets[:, 0] != NO_OFFSET)
    pieces = pair.offsets[making > making.max() / 2].tolist()
    # A far full stop would stretch the claim over the sentences between.
    worded = ((start, end) for start, end in pieces if any(map(str.isalnum, text[start:end])))
    return Match(float(scores[0, 0]), tuple(worded))


class Stance(NamedTuple):
    """The stance model's probabilities.

    `about` is a second opinion on the match, which the others take as given.

    `more` is that the message also claims something else.
    """

    about: float
    passes: float
    refutes: float
    more: float

    def reversed(self) -> "Stance":
        """Return the stance towards the opposite claim."""
        return self._replace(passes=self.refutes, refutes=self.passes)


class StanceReader(Protocol):
    def __call__(self, message: Message, questions: Sequence[ClaimQuery]) -> list[Stance]: ...


class TrainedStanceReader(CrossEncoder):
    job = "stance"

    def __call__(self, message: Message, questions: Sequence[ClaimQuery]) -> list[Stance]:
        encoded = encode(self._model.vocabulary, message)
        pairs = self._pairs(encoded, questions)
        stances = [Stance(*row.tolist()) for row in self._model([pair.ids for pair in pairs])]
        # What went unread may claim anything.
        read = ((pair.offsets[:, 0] != NO_OFFSET).sum() for pair in pairs)
        return [
            stance if pieces == len(encoded) else stance._replace(more=1.0)
            for stance, pieces in zip(stances, read, strict=True)
        ]
