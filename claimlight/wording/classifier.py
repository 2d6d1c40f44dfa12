"""Score a text's wording with the fine-tuned BERT and the n-gram weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from claimlight.errors import ClaimlightError
from claimlight.inference.model import Model, load, read_in_windows
from claimlight.inference.spec import WEIGHTS_FILE, ModelSpec
from claimlight.inference.vocabulary import Vocabulary
from claimlight.text.cleaning import clean
from claimlight.text.words import FUNCTION_WORDS
from claimlight.wording.config import ClassifierConfig
from claimlight.wording.ngrams import ngram_buckets
from claimlight.wording.scores import TokenScores


@dataclass(frozen=True)
class Pieces:
    """A text's pieces, without special tokens. `offsets` is (pieces, 2), the rest (pieces,)."""

    ids: NDArray[np.int64]
    offsets: NDArray[np.int64]
    is_content: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Classifier:
    model: Model
    settings: ClassifierConfig
    ngrams: NDArray[np.float32]

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        settings, ngrams = ClassifierConfig.load(folder), load_ngrams(folder)
        return cls(load(ModelSpec("classifier", settings.pretrained, folder)), settings, ngrams)

    def read(self, text: str) -> TokenScores:
        return self.read_all([text])[0]

    def read_all(self, texts: Sequence[str]) -> list[TokenScores]:
        return self.read_pieces([self.encode(text) for text in texts])

    def read_pieces(self, texts: Sequence[Pieces]) -> list[TokenScores]:
        scores = read_in_windows(self.model, [one.ids for one in texts], self.settings.window)
        return [self._token_scores(*both) for both in zip(texts, scores, strict=True)]

    def encode(self, text: str) -> Pieces:
        """The pieces of the cleaned text, with offsets into the untouched one."""
        cleaned = clean(text)
        pieces = cut(self.model.vocabulary, cleaned.text)
        origins = np.array(cleaned.origins, dtype=np.int64)
        starts, ends = pieces.offsets.T
        offsets = np.stack([origins[np.minimum(starts, ends - 1)], origins[ends - 1] + 1], axis=1)
        return Pieces(pieces.ids, offsets, pieces.is_content)

    def _token_scores(self, pieces: Pieces, scores: NDArray[np.float64]) -> TokenScores:
        attention, evidence, claim, votes = scores.reshape(-1, 4).T
        (starts, ends), buckets = pieces.offsets.T, ngram_buckets(pieces.ids)
        return TokenScores(
            starts, ends, pieces.is_content, attention, evidence, claim, votes, buckets, self.ngrams
        )


def load_ngrams(folder: Path) -> NDArray[np.float32]:
    try:
        with safe_open(folder / WEIGHTS_FILE, "numpy") as weights:
            return weights.get_tensor("cues").astype(np.float32)
    except (OSError, SafetensorError) as error:
        raise ClaimlightError(f"cannot read {folder / WEIGHTS_FILE}: {error}") from error


def cut(vocabulary: Vocabulary, text: str) -> Pieces:
    encoding = vocabulary.encode(text)
    is_content = np.array([_is_content(token) for token in encoding.tokens], dtype=bool)
    return Pieces(
        ids=np.array(vocabulary.ids(encoding), dtype=np.int64),
        offsets=np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2),
        is_content=is_content,
    )


def _is_content(token: str) -> bool:
    """Whether a piece means something alone.

    The head pools only those. Left to itself, attention settles on punctuation and function words,
    which tell a reader nothing when highlighted.
    """
    bare = token.lstrip("▁Ġ#")
    return bare not in FUNCTION_WORDS and any(character.isalnum() for character in bare)
