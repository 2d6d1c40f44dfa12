"""How far a probe may go."""

from dataclasses import dataclass, replace

from claimlight.errors import InputError
from claimlight.inference.spec import MOST_CANDIDATES

SHOWN = 3


@dataclass(frozen=True)
class Limits:
    """A probe's limits.

    `budget` counts texts scored, and `share` is the part of the pieces that may change.
    """

    budget: int = 300
    share: float = 0.3
    seconds: float = 20
    top_k: int = 12

    def __post_init__(self) -> None:
        if type(self.budget) is not int or self.budget < 1:
            raise InputError("budget must be a whole number above zero")
        if type(self.top_k) is not int or not 1 <= self.top_k <= MOST_CANDIDATES:
            raise InputError(f"top_k must be a whole number from 1 to {MOST_CANDIDATES}")
        if not 0 < self.share <= 1:
            raise InputError("share must be above 0 and at most 1")
        if not self.seconds > 0:
            raise InputError("seconds must be above zero")

    def keeping_back(self, seconds_per_check: float) -> "Limits":
        """Subtract the time needed to check the message and each paraphrase that is shown."""
        return replace(self, seconds=max(self.seconds - (SHOWN + 1) * seconds_per_check, 1e-6))
