"""What the classifier found in one text."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from claimlight.wording.ngrams import ngram_contributions, ngram_logit, ngram_weight

Scores = NDArray[np.float64]

# In pieces. A longer text scores as its most suspect chunk, so that nothing dilutes a rumour.
CHUNK = 256
NEIGHBOURHOOD = 45
NGRAM_GAIN, EVIDENCE_GAIN = 4, 1
# More than half, as a pair is lost with either of its pieces.
PAIR_SHARE = 0.75


@dataclass(frozen=True)
class TokenScores:
    """A row for each piece of a text, with offsets into the untouched text."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    is_content: NDArray[np.bool_]
    attention: Scores
    evidence: Scores
    claim: Scores
    votes: Scores
    buckets: NDArray[np.int64]
    coefficients: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice) -> "TokenScores":
        names = (field.name for field in fields(self) if field.name != "coefficients")
        columns = {name: getattr(self, name)[rows] for name in names}
        return replace(self, **columns)

    def within(self, start: int, end: int) -> "TokenScores":
        return self[slice(*np.searchsorted(self.starts, [start, end]))]

    @cached_property
    def fake_probability(self) -> float:
        if not self.is_content.any():
            return 0.0
        last = max(len(self) - CHUNK, 0)
        chunks = (self[row : row + CHUNK] for row in [*range(0, last, CHUNK // 4), last])
        return _sigmoid(max(chunk._logit() for chunk in chunks))

    @property
    def claim_probability(self) -> float:
        return _sigmoid(self.claim[self.is_content].mean()) if self.is_content.any() else 0.0

    def suspicion(self) -> Scores:
        """Each piece's part in the score, faded as its neighbourhood is less suspect."""
        if not len(self):
            return np.zeros(0)
        # Attention is steeper than the effect of a piece, which the pieces beside it also carry.
        spread, weight = np.sqrt(self._attention_weights()), ngram_weight(len(self))
        pooled = spread / max(spread.sum(), 1) * np.logaddexp(0, self.evidence)
        own = (1 - weight) * pooled + weight * ngram_contributions(
            self.buckets, self.coefficients, PAIR_SHARE
        )
        ngrams = _smooth(self.coefficients[self.buckets].sum(1), NEIGHBOURHOOD)
        around = NGRAM_GAIN * ngrams + EVIDENCE_GAIN * _smooth(self.evidence, NEIGHBOURHOOD // 2)
        return own * np.exp(around - around.max())

    def _logit(self) -> float:
        weight = ngram_weight(len(self))
        return (1 - weight) * self._pooled() + weight * ngram_logit(self.buckets, self.coefficients)

    def _pooled(self) -> float:
        return float(self._attention_weights() @ self.evidence)

    def _attention_weights(self) -> Scores:
        if not self.is_content.any():
            return np.zeros(len(self))
        attention = np.where(self.is_content, self.attention, -np.inf)
        weights = np.exp(attention - attention.max())
        return weights / weights.sum()


def _smooth(values: NDArray, width: int) -> Scores:
    kernel, middle = np.bartlett(width + 2)[1:-1], slice(width // 2, width // 2 + len(values))
    return np.convolve(values, kernel)[middle] / np.convolve(np.ones(len(values)), kernel)[middle]


def _sigmoid(logit: float) -> float:
    return float(1 / (1 + np.exp(-logit)))
