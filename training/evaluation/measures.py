"""One figure of an evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass

SEED = 13


@dataclass(frozen=True)
class Measure:
    """A named result over so many `texts`. `percent` holds the figure, whatever its unit."""

    name: str
    percent: float
    texts: int
    unit: str = "%"


def share(name: str, outcomes: Sequence[bool]) -> Measure:
    return Measure(name, 100 * sum(outcomes) / max(len(outcomes), 1), len(outcomes))
