"""What a probe attacks, and the account kept of its queries."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from claimlight.errors import InputError
from claimlight.results import Limit

if TYPE_CHECKING:
    from claimlight.wording.classifier import Classifier

# For each text, its class probabilities: a sequence, or a mapping from labels. If a victim has a
# `mask` attribute, that text hides a piece from it; otherwise the piece is left out.
Victim = Callable[[list[str]], Any]
Scores = dict[str, float]

# The clock is read between batches, so none may take long.
CHARACTERS_PER_BATCH = 4000

_NO_PROBABILITIES = "a victim must give two or more class probabilities for each text"


class Wording:
    """claimlight's own classifier, read exactly as a check reads it."""

    def __init__(self, classifier: "Classifier") -> None:
        from claimlight.inference.vocabulary import MASK

        self.mask, self._classifier = MASK, classifier

    def __call__(self, texts: list[str]) -> list[Scores]:
        scores = (scored.fake_probability for scored in self._classifier.read_all(texts))
        return [{"fake": score, "real": 1 - score} for score in scores]


class Scorer:
    """Asks the victim about no text twice, and about none past a limit, which it then names."""

    def __init__(self, victim: Victim, budget: int, deadline: float) -> None:
        self._victim, self._budget, self._deadline = victim, budget, deadline
        self.scores: dict[str, Scores] = {}
        self.limit: Limit | None = None

    @property
    def queries_left(self) -> int:
        return self._budget - len(self.scores)

    def is_late(self) -> bool:
        if time.monotonic() >= self._deadline:
            self.limit = "deadline"
        return self.limit == "deadline"

    def score(self, texts: Sequence[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self.scores]
        if len(new) > self.queries_left:
            self.limit, new = "budget", new[: self.queries_left]
        for batch in _batches(new):
            if self.scores and self.is_late():
                return
            rows = list(self._victim(batch))
            if len(rows) != len(batch):
                raise InputError(f"the victim gave {len(rows)} results for {len(batch)} texts")
            self.scores.update(zip(batch, map(_labelled, rows), strict=True))


def _batches(texts: list[str]) -> Iterator[list[str]]:
    size = max(CHARACTERS_PER_BATCH // max([1, *map(len, texts)]), 1)
    return (texts[start : start + size] for start in range(0, len(texts), size))


def _labelled(row: Any) -> Scores:
    try:
        pairs = row.items() if isinstance(row, Mapping) else enumerate(row)
        scores = {str(label): float(probability) for label, probability in pairs}
    except (TypeError, ValueError) as error:
        raise InputError(_NO_PROBABILITIES) from error
    if len(scores) < 2:
        raise InputError(_NO_PROBABILITIES)
    return scores
