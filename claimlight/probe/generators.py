"""What might stand in each piece's place."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import regex

from claimlight.errors import InputError
from claimlight.inference.hub import Pretrained
from claimlight.inference.model import load
from claimlight.inference.spec import ModelSpec
from claimlight.probe.edits import Slot
from claimlight.text.words import character_boundaries, word_spans

# Takes a text and the number of candidates wanted for each of its pieces.
Generator = Callable[[str, int], Iterator[Slot]]

XLM_ROBERTA = Pretrained("FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089")
# The model's output takes a megabyte for each piece.
WINDOW = 96

_MARKERS = regex.compile(r"^##|▁")


COMMONEST = 60_000
LEAST_COSINE = 0.5


class MaskedModel:
    """Proposes pieces with a masked language model. Nothing is masked, to keep the meaning."""

    def __init__(self, pretrained: Pretrained) -> None:
        self._model = load(ModelSpec("generator", pretrained))

    def __call__(self, text: str, top_k: int) -> Iterator[Slot]:
        vocabulary = self._model.vocabulary
        encoding = vocabulary.encode(text)
        ids, offsets = vocabulary.ids(encoding), encoding.offsets
        edges = character_boundaries(text)
        windows = -(-len(ids) // min(WINDOW, vocabulary.longest))
        for number in range(windows):
            window = slice(len(ids) * number // windows, len(ids) * (number + 1) // windows)
            (predictions,) = self._model([ids[window]])
            for (start, end), likeliest in zip(offsets[window], predictions, strict=True):
                old = text[start:end].strip()
                start = text.index(old, start)
                if old and {start, start + len(old)} <= edges:
                    pieces = (vocabulary.piece(int(one)) for one in likeliest)
                    spelled = dict.fromkeys(_MARKERS.sub(" ", piece).strip() for piece in pieces)
                    others = (new for new in spelled if new and new != old)
                    yield Slot(start, start + len(old), tuple(islice(others, top_k)))


class WordVectors:
    """Proposes a word's neighbours in a word2vec text file, whose words come commonest first."""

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


def load_generator(name: str | None = None) -> Generator:
    """Load a masked language model by Hugging Face name or folder, or a file of word vectors."""
    if name is None or name == XLM_ROBERTA.name:
        return MaskedModel(XLM_ROBERTA)
    return WordVectors(Path(name)) if Path(name).is_file() else MaskedModel(Pretrained(name))
