"""Load a model and run it on rows of piece ids: in batches, and long rows in windows."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from claimlight.deadline import stop_if_late
from claimlight.inference.export_cache import open_export
from claimlight.inference.spec import ModelSpec
from claimlight.inference.vocabulary import Vocabulary, load_vocabulary
from claimlight.settings import Settings

Ids = NDArray[np.int64]
Row = Sequence[int] | Ids
# Takes ids and an attention mask, each (rows, pieces).
Runner = Callable[[Ids, Ids], NDArray[np.float32]]

# A larger batch outgrows a processor's cache, and runs slower.
PIECES_PER_BATCH = 320
MOST_PADDING = 1.2


Window = tuple[int, int]


@dataclass(frozen=True)
class Model:
    vocabulary: Vocabulary
    run: Runner

    def __call__(self, rows: Sequence[Row]) -> list[NDArray[np.float32]]:
        """Run rows that have no start and end tokens. Results per piece lose their padding."""
        results: dict[int, NDArray[np.float32]] = {}
        for batch in _batches([len(row) + 2 for row in rows]):
            stop_if_late()
            outputs = self.run(*padded_batch(self.vocabulary, [rows[index] for index in batch]))
            for index, output in zip(batch, outputs, strict=True):
                results[index] = output[: len(rows[index])] if output.ndim == 2 else output
        return [results[index] for index in range(len(rows))]


def load(spec: ModelSpec) -> Model:
    vocabulary = load_vocabulary(spec.base)
    if chosen_runtime() == "torch":
        from claimlight.inference.networks import build
        from claimlight.inference.torch_runner import TorchRunner

        return Model(vocabulary, TorchRunner(build(spec)))

    from claimlight.inference.onnx_runner import OnnxRunner

    job, base, adapter = spec.job, spec.base, spec.adapter
    return Model(vocabulary, open_export(job, base, adapter, spec.fingerprint(), OnnxRunner))


def chosen_runtime() -> str:
    return Settings().runtime or ("torch" if _has_gpu() else "onnx")


def padded_batch(vocabulary: Vocabulary, rows: Sequence[Row]) -> tuple[Ids, Ids]:
    """Add start and end tokens, pad to one length, and return the ids and the attention mask."""
    ids = np.full((len(rows), max(map(len, rows)) + 2), vocabulary.pad, dtype=np.int64)
    mask = np.zeros_like(ids)
    for index, row in enumerate(rows):
        ids[index, : len(row) + 2] = [vocabulary.start, *row, vocabulary.end]
        mask[index, : len(row) + 2] = 1
    return ids, mask


def read_in_windows(model: Model, rows: Sequence[Ids], size: int) -> list[NDArray[np.float64]]:
    """Score rows in overlapping windows. Each gives (pieces, scores), or an empty array."""
    windows = [_windows(len(row), size) for row in rows]
    both = zip(rows, windows, strict=True)
    scored = iter(model([row[start:end] for row, own in both for start, end in own]))
    return [np.array(_joined(own, scored), dtype=np.float64) for own in windows]


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        is_full = (len(batch) + 1) * lengths[index] > PIECES_PER_BATCH
        if batch and (is_full or lengths[index] > MOST_PADDING * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _has_gpu() -> bool:
    """Whether torch can use a GPU. It is slow to import, so a driver is looked for first."""
    if not shutil.which("nvidia-smi"):
        return False
    from claimlight.inference.torch_loading import best_device

    return best_device() == "cuda"


def _windows(length: int, size: int) -> list[Window]:
    if length <= size:
        return [(0, length)] if length else []
    starts = [*range(0, length - size, size * 2 // 3), length - size]
    return [(start, start + size) for start in starts]


def _joined(windows: Sequence[Window], scored: Iterator[NDArray]) -> list[NDArray]:
    """Join the windows' scores. In an overlap, each scores the half nearer to its own middle."""
    scores: list[NDArray] = []
    for start, _ in windows:
        seam = (start + len(scores)) // 2
        scores[seam:] = next(scored)[seam - start :]
    return scores
