"""Texts as unit vectors, in one space for English and Chinese."""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from claimlight.inference.hub import MINILM
from claimlight.inference.model import chosen_runtime, load
from claimlight.inference.spec import ModelSpec

Vectors = NDArray[np.float32]

WIDTH = 384
TEXTS_PER_STEP = 512
LONGEST = 128


class Embedder:
    """Embeds texts. `name` tells its vectors from those of another model or runtime."""

    def __init__(self) -> None:
        self.name = f"{MINILM}{'' if chosen_runtime() == 'torch' else 'onnx'}"
        self._model = load(ModelSpec("embedder", MINILM))

    def __call__(self, texts: Sequence[str]) -> Vectors:
        vocabulary = self._model.vocabulary
        vectors = np.zeros((len(texts), WIDTH), dtype=np.float32)
        starts = range(0, len(texts), TEXTS_PER_STEP)
        # A server's log shares standard error, and must stay one JSON object a line.
        is_watched = len(starts) > 2 and not logging.root.handlers
        for start in tqdm(starts, "Indexing", leave=False, disable=not is_watched):
            some = slice(start, start + TEXTS_PER_STEP)
            rows = [vocabulary.ids(vocabulary.encode(text))[:LONGEST] for text in texts[some]]
            vectors[some] = self._model(rows)
        return vectors
