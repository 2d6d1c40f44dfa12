"""A loaded model: rows of piece ids in, an array for each row out."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from claimlight.errors import InputError
from claimlight.runtime.blueprint import Blueprint
from claimlight.runtime.export_cache import open_export
from claimlight.runtime.vocabulary import Vocabulary, load_vocabulary

Ids = NDArray[np.int64]
Row = Sequence[int] | Ids
# Takes ids and an attention mask, each (rows, pieces).
Runner = Callable[[Ids, Ids], NDArray[np.float32]]

# A larger batch outgrows a processor's cache, and runs slower.
PIECES_PER_BATCH = 320
MOST_PADDING = 1.2


@dataclass(frozen=True)
class Model:
    vocabulary: Vocabulary
    run: Runner

    def __call__(self, rows: Sequence[Row]) -> list[NDArray[np.float32]]:
        """Rows come without start and end tokens. A result for each piece is cut to its row."""
        results: dict[int, NDArray[np.float32]] = {}
        for batch in _batches([len(row) + 2 for row in rows]):
            outputs = self.run(*frame(self.vocabulary, [rows[index] for index in batch]))
            for index, output in zip(batch, outputs, strict=True):
                results[index] = output[: len(rows[index])] if output.ndim == 2 else output
        return [results[index] for index in range(len(rows))]


def load(blueprint: Blueprint) -> Model:
    vocabulary = load_vocabulary(blueprint.base)
    if chosen_runtime() == "torch":
        from claimlight.runtime.networks import build
        from claimlight.runtime.torch_runner import TorchRunner

        return Model(vocabulary, TorchRunner(build(blueprint)))

    from claimlight.runtime.onnx_runner import OnnxRunner

    job, base, adapter = blueprint.job, blueprint.base, blueprint.adapter
    return Model(vocabulary, open_export(job, base, adapter, blueprint.fingerprint(), OnnxRunner))


def chosen_runtime() -> str:
    chosen = os.environ.get("CLAIMLIGHT_RUNTIME") or ("torch" if _has_gpu() else "onnx")
    if chosen not in {"onnx", "torch"}:
        raise InputError(f"CLAIMLIGHT_RUNTIME must be onnx or torch, not {chosen}")
    return chosen


def frame(vocabulary: Vocabulary, rows: Sequence[Row]) -> tuple[Ids, Ids]:
    """Each row between the start and end tokens, padded to one length; and the attention mask."""
    ids = np.full((len(rows), max(map(len, rows)) + 2), vocabulary.pad, dtype=np.int64)
    mask = np.zeros_like(ids)
    for index, row in enumerate(rows):
        ids[index, : len(row) + 2] = [vocabulary.start, *row, vocabulary.end]
        mask[index, : len(row) + 2] = 1
    return ids, mask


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
    """Importing torch takes seconds, so it is asked only where a driver is installed."""
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return torch.cuda.is_available()
