"""Read rows of any length, in overlapping windows."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from claimlight.runtime.model import Ids, Model

Window = tuple[int, int]


def read_in_windows(model: Model, rows: Sequence[Ids], size: int) -> list[NDArray[np.float64]]:
    """Each row's scores, as (pieces, scores). A row with no pieces has an empty array."""
    windows = [_windows(len(row), size) for row in rows]
    both = zip(rows, windows, strict=True)
    scored = iter(model([row[start:end] for row, own in both for start, end in own]))
    return [np.array(_joined(own, scored), dtype=np.float64) for own in windows]


def _windows(length: int, size: int) -> list[Window]:
    if length <= size:
        return [(0, length)] if length else []
    starts = [*range(0, length - size, size * 2 // 3), length - size]
    return [(start, start + size) for start in starts]


def _joined(windows: Sequence[Window], scored: Iterator[NDArray]) -> list[NDArray]:
    """Where two windows overlap, each scores the half nearer to its own middle."""
    scores: list[NDArray] = []
    for start, _ in windows:
        seam = (start + len(scores)) // 2
        scores[seam:] = next(scored)[seam - start :]
    return scores
