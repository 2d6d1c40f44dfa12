"""N-gram weights: one learned for each piece and each pair of pieces, whatever their context.

The small BERT reads a sentence well, but misses the stock phrases of longer rumours.
"""

import numpy as np
from numpy.typing import NDArray

BUCKETS = 2**20
MAX_NGRAM_WEIGHT = 0.72
HALF_WEIGHT_AT = 9


def ngram_buckets(ids: NDArray[np.int64]) -> NDArray[np.int64]:
    """Hash each piece, and the pair that it ends, into buckets, as (pieces, 2)."""
    before = np.concatenate([[0], ids])[:-1]
    return np.stack([ids, before * 1_000_003 + ids * 7_919 + 250_037], axis=1) % BUCKETS


def ngram_logit(buckets: NDArray[np.int64], weights: NDArray[np.float32]) -> float:
    """Sum the weights of a text's distinct n-grams, divided by the root of their number."""
    distinct = np.unique(buckets)
    return float(weights[distinct].sum() / np.sqrt(len(distinct)))


def ngram_weight(pieces: int) -> float:
    """The n-grams' share of a score. It is small for a short text, where they show only topic."""
    return MAX_NGRAM_WEIGHT * pieces**2 / (pieces**2 + HALF_WEIGHT_AT**2)


def ngram_contributions(
    buckets: NDArray[np.int64], weights: NDArray[np.float32], pair_share: float = 0.5
) -> NDArray[np.float64]:
    """Split the n-gram logit among the pieces. Both pieces of a pair get `pair_share` of it."""
    distinct, where, counts = np.unique(buckets, return_inverse=True, return_counts=True)
    own, pair = (weights[buckets] / counts[where] / np.sqrt(len(distinct))).T
    return own + np.append(pair[:1], pair_share * pair[1:]) + np.append(pair_share * pair[1:], 0)
