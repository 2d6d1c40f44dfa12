"""Does a message pass a claim on, or refute it? And is that all that it claims?"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from claimlight.matching.adapter import Adapter
from claimlight.matching.matcher import Question
from claimlight.matching.message import Message
from claimlight.matching.pairs import NO_OFFSET, encode, stance_pair
from claimlight.runtime.blueprint import Blueprint
from claimlight.runtime.model import load


class Stance(NamedTuple):
    """Probabilities. `about` is a second opinion on the match, which the others take as given.

    `more` is that the message also claims something else.
    """

    about: float
    passes: float
    refutes: float
    more: float

    def reversed(self) -> "Stance":
        """Towards the opposite claim."""
        return self._replace(passes=self.refutes, refutes=self.passes)


class StanceReader(Protocol):
    def __call__(self, message: Message, questions: Sequence[Question]) -> list[Stance]: ...


class TrainedStanceReader:
    def __init__(self, folder: Path) -> None:
        adapter = Adapter.load(folder, "stance")
        self.thresholds = adapter.thresholds
        self._model = load(Blueprint("stance", adapter.pretrained, folder))

    def __call__(self, message: Message, questions: Sequence[Question]) -> list[Stance]:
        vocabulary = self._model.vocabulary
        encoded = encode(vocabulary, message)
        pairs = [
            stance_pair(vocabulary, encode(vocabulary, Message(claim)), encoded, focus)
            for claim, focus in questions
        ]
        stances = [Stance(*row.tolist()) for row in self._model([pair.ids for pair in pairs])]
        # What went unread may claim anything.
        read = ((pair.offsets[:, 0] != NO_OFFSET).sum() for pair in pairs)
        return [
            stance if pieces == len(encoded) else stance._replace(more=1.0)
            for stance, pieces in zip(stances, read, strict=True)
        ]
