"""The greedy search: rank the pieces by masking each, then replace them, most important first."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

from claimlight.probe.constraints import Constraints
from claimlight.probe.edits import Slot, apply, in_order
from claimlight.probe.generators import Generator
from claimlight.probe.limits import SHOWN, Limits
from claimlight.probe.victims import Scorer, Scores, Victim
from claimlight.results import Edit, Limit, Outcome, Paraphrase, Probe

# What was tried must still be compared with the message before it is shown.
SECONDS_TO_CONFIRM = 3


@dataclass(frozen=True)
class Attempt:
    """A paraphrase that was tried. The last of its edits is the newest."""

    text: str
    edits: tuple[Edit, ...]


class Search:
    """One attack on one text. Making it costs the first query."""

    def __init__(self, text: str, victim: Victim, limits: Limits) -> None:
        self._text, self._limits = text, limits
        self._mask = getattr(victim, "mask", "")
        self._deadline = time.monotonic() + limits.seconds
        self._scorer = Scorer(victim, limits.budget, self._deadline)
        self._scorer.score([text])
        self.label, self.probability = _best(self._scorer.scores[text])
        self._pieces = 0
        self._limit: Limit | None = None
        self._tried: list[Attempt] = []

    @property
    def rewordings(self) -> int:
        return len({one.text for one in self._tried})

    def run(self, generator: Generator, constraints: Constraints, most_shown: int = SHOWN) -> Probe:
        """Search, and report the result. A paraphrase that flips the label is always shown."""
        flip = self._replace(self._ranked(self._slots(generator, constraints)), constraints)
        shown = self._strongest(flip, constraints, most_shown)
        flipped = any(map(self._flips, shown))
        if not shown:
            self._limit = self._limit or "no_candidates"
        limit = None if flipped else self._scorer.limit or self._limit
        outcome: Outcome = "flipped" if flipped else "inconclusive" if limit else "held"
        paraphrases = tuple(
            Paraphrase(one.text, *_best(self._scorer.scores[one.text]), in_order(one.edits))
            for one in shown
        )
        queries = len(self._scorer.scores)
        return Probe(
            self._text,
            self.label,
            self.probability,
            outcome,
            queries,
            paraphrases,
            limit,
            self._pieces,
        )

    def _slots(self, generator: Generator, constraints: Constraints) -> list[Slot]:
        """Choose the slots to rank, with at most half the budget, leaving the rest to edit."""
        slots = constraints.narrow(self._text, self._pieces_in_time(generator))
        affordable = self._scorer.queries_left // 2
        if len(slots) > affordable:
            self._limit = "budget"
            return [slots[len(slots) * number // affordable] for number in range(affordable)]
        return slots

    def _pieces_in_time(self, generator: Generator) -> Iterator[Slot]:
        """Yield the generator's slots for a third of the time at most, leaving time to search."""
        until = time.monotonic() + self._limits.seconds / 3
        for slot in generator(self._text, self._limits.top_k):
            if time.monotonic() > until:
                self._limit = "deadline"
                return
            self._pieces += 1
            yield slot

    def _ranked(self, slots: list[Slot]) -> list[Slot]:
        masked = {slot: apply(self._text, [slot.edit(self._text, self._mask)]) for slot in slots}
        self._scorer.score(list(masked.values()))
        scored = [slot for slot in masked if masked[slot] in self._scorer.scores]
        return sorted(scored, key=lambda slot: self._support(masked[slot]))

    def _replace(self, slots: list[Slot], constraints: Constraints) -> Attempt | None:
        """Keep each piece's most harmful candidate, until the label changes."""
        current = Attempt(self._text, ())
        for slot in slots:
            if self._scorer.limit:
                break
            if any(map(slot.overlaps, current.edits)):
                continue
            if len(current.edits) >= math.ceil(self._limits.share * self._pieces):
                self._limit = self._limit or "share"
                break
            for attempt in self._attempts(current, slot):
                if self._weakness(attempt) >= self._weakness(current) or self._scorer.is_late():
                    break
                if not constraints.allows(self._text, attempt.edits):
                    continue
                if not self._flips(attempt):
                    current = attempt
                    break
                if constraints.confirms(self._text, attempt.edits):
                    return attempt
        return None

    def _attempts(self, current: Attempt, slot: Slot) -> list[Attempt]:
        """The slot's candidates on top of the edits so far, most harmful first."""
        options = [(*current.edits, slot.edit(self._text, new)) for new in slot.candidates]
        attempts = [Attempt(apply(self._text, edits), edits) for edits in options]
        self._scorer.score([one.text for one in attempts])
        scored = [one for one in attempts if one.text in self._scorer.scores]
        self._tried += scored
        return sorted(scored, key=self._weakness)

    def _strongest(
        self, flip: Attempt | None, constraints: Constraints, most: int
    ) -> list[Attempt]:
        """Pick the paraphrases to show: at most one for each piece that was changed last."""
        shown = [flip] if flip else []
        for attempt in sorted(self._tried, key=self._weakness):
            if len(shown) >= most:
                break
            if time.monotonic() > self._deadline + SECONDS_TO_CONFIRM:
                self._limit = "deadline"
                break
            newest = attempt.edits[-1].start
            is_new = attempt.text not in {self._text, *(one.text for one in shown)}
            if (
                is_new
                and all(newest != one.edits[-1].start for one in shown)
                and constraints.allows(self._text, attempt.edits)
                and constraints.confirms(self._text, attempt.edits)
            ):
                shown.append(attempt)
        return sorted(shown, key=self._weakness)

    def _weakness(self, attempt: Attempt) -> tuple[bool, float]:
        # With three classes or more, the lowest score for the label need not be a flip.
        return not self._flips(attempt), self._support(attempt.text)

    def _support(self, text: str) -> float:
        return self._scorer.scores[text][self.label]

    def _flips(self, attempt: Attempt) -> bool:
        return _best(self._scorer.scores[attempt.text])[0] != self.label


def _best(scores: Scores) -> tuple[str, float]:
    label = max(scores, key=scores.__getitem__)
    return label, round(scores[label], 4)
