"""How likely it is that a message is about an entry, from what search and the two models say."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from scipy.special import expit, logit

# In bytes. Few of the posts that the weights are fitted on are shorter, and the matcher reads
# little more at once.
SHORTEST, LONGEST = 50, 300


class MatchFeatures(NamedTuple):
    """What a match's confidence is computed from.

    `match` and `about` are the matcher's and the stance model's, in log odds. `lag` is how far
    search's score is behind the best for the same chunk. The score itself is left out, as it
    changes with the library's size and language. `length` is the message's: a long one meets some
    claim by chance more often.
    """

    match: float
    about: float
    lag: float
    length: float

    def confidence(self, fitted: Mapping[str, float]) -> float:
        """Apply the logistic regression that `claimlight train thresholds` fits."""
        terms = (fitted[f"weight_{name}"] * value for name, value in self._asdict().items())
        return float(expit(fitted["intercept"] + sum(terms)))

    def first_confidence(self, fitted: Mapping[str, float]) -> float:
        """Estimate the confidence before the stance model runs, with `match` for `about`."""
        return self._replace(about=self.match).confidence(fitted)


def log_odds(probability: float) -> float:
    return float(logit(min(max(probability, 1e-5), 1 - 1e-5)))


def log_length(text: str) -> float:
    return math.log(min(max(len(text.encode()), SHORTEST), LONGEST))
