"""Pool the scores of pieces into words, and cut the message into weighted segments."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from claimlight.results import Segment
from claimlight.text.words import Span

FAINTEST = 0.15


def pool_into_words(
    words: Sequence[Span], starts: NDArray[np.int64], ends: NDArray[np.int64], scores: NDArray
) -> NDArray[np.float64]:
    """Each word's total. A piece that spans several words is shared by length."""
    per_character = np.zeros(max([0, *ends, *(end for _, end in words)]))
    for start, end, score in zip(starts, ends, scores, strict=True):
        per_character[start:end] += score / (end - start)
    return np.array([per_character[start:end].sum() for start, end in words])


def scale(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """Weights from 0 to 1. The root keeps lesser words visible."""
    if not len(scores) or scores.max() <= 0:
        return np.zeros_like(scores)
    return (scores.clip(min=0) / scores.max()) ** 0.6


def cut_segments(text: str, words: Sequence[Span], weights: NDArray) -> tuple[Segment, ...]:
    segments = []
    position = 0
    for (start, end), weight in zip(words, weights.round(3), strict=True):
        if weight >= FAINTEST:
            segments += [
                Segment(text[position:start], 0.0),
                Segment(text[start:end], float(weight)),
            ]
            position = end
    segments.append(Segment(text[position:], 0.0))
    return tuple(segment for segment in segments if segment.text)
