"""What might stand in each piece's place."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from threading import Lock

import regex

from claimlight.hub import Pretrained
from claimlight.probe.edits import Slot
from claimlight.probe.word_vectors import WordVectors
from claimlight.runtime.blueprint import Blueprint
from claimlight.runtime.model import load
from claimlight.text.words import character_boundaries

# Takes a text and the number of candidates wanted for each of its pieces.
Generator = Callable[[str, int], Iterator[Slot]]

XLM_ROBERTA = Pretrained("FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089")
# The model's output takes a megabyte for each piece.
WINDOW = 96

_MARKERS = regex.compile(r"^##|▁")
_loading = Lock()


class MaskedModel:
    """Reads the text once with nothing masked, so that its predictions keep to the meaning."""

    def __init__(self, pretrained: Pretrained) -> None:
        self._model = load(Blueprint("generator", pretrained))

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


def load_generator(name: str | None = None) -> Generator:
    """A masked language model by Hugging Face name or folder, or a file of word vectors."""
    with _loading:
        return _load(name)


@cache
def _load(name: str | None) -> Generator:
    if name is None or name == XLM_ROBERTA.name:
        return MaskedModel(XLM_ROBERTA)
    return WordVectors(Path(name)) if Path(name).is_file() else MaskedModel(Pretrained(name))
