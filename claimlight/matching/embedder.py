"""Texts as unit vectors, in one space for English and Chinese."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from claimlight.inference.hub import MINILM
from claimlight.inference.model import chosen_runtime, load
from claimlight.inference.spec import ModelSpec

Vectors = NDArray[np.float32]

WIDTH = 384
LONGEST = 128


class Embedder:
    """Embeds texts. `name` tells its vectors from those of another model or runtime."""

    def __init__(self) -> None:
        self.name = f"{MINILM}{'' if chosen_runtime() == 'torch' else 'onnx'}"
        self._model = load(ModelSpec("embedder", MINILM))

    def __call__(self, texts: Sequence[str]) -> Vectors:
        vocabulary = self._model.vocabulary
        rows = [vocabulary.ids(vocabulary.encode(text))[:LONGEST] for text in texts]
        return np.array(self._model(rows), dtype=np.float32).reshape(-1, WIDTH)
