"""The paper's Word-Replace baseline: a word's candidates are its nearest neighbours."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from claimlight.errors import InputError
from claimlight.probe.edits import Slot
from claimlight.text.words import word_spans

COMMONEST = 60_000
LEAST_COSINE = 0.5


class WordVectors:
    """Reads a word2vec text file, whose words come commonest first."""

    def __init__(self, path: Path) -> None:
        try:
            with path.open(encoding="utf-8-sig") as file:
                _, width = map(int, file.readline().split())
                lines = islice(filter(str.strip, file), COMMONEST)
                rows = (line.rstrip().rsplit(" ", width) for line in lines)
                known = {word: np.array(values, dtype=np.float32) for word, *values in rows}
            vectors = np.stack(list(known.values())).reshape(len(known), width)
        except ValueError as error:
            raise InputError(
                f"{path} is not a word2vec text file in UTF-8: a first line with the number of "
                "words and their width, then a word and its numbers on each line"
            ) from error
        self._words = list(known)
        self._rows = {word: row for row, word in enumerate(known)}
        self._vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)

    def __call__(self, text: str, top_k: int) -> Iterator[Slot]:
        for start, end in word_spans(text):
            yield Slot(start, end, self._neighbours(text[start:end], top_k))

    def _neighbours(self, word: str, top_k: int) -> tuple[str, ...]:
        if word not in self._rows:
            return ()
        cosines = self._vectors @ self._vectors[self._rows[word]]
        near = np.flatnonzero(cosines >= LEAST_COSINE)
        ranked = (self._words[row] for row in near[np.argsort(-cosines[near])])
        return tuple(islice((one for one in ranked if one != word), top_k))
