"""Search texts by meaning and by words at once, and cache their vectors on disk."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from bm25s import BM25
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from claimlight.matching.embedder import Embedder, Vectors
from claimlight.paths import cache_folder, replacing
from claimlight.text.normalising import terms

# In a larger index, cosines are taken only for a shortlist: the texts whose vectors agree most
# with the query's in sign, which is 32 times less to read, and those with most words in common.
EXACT_UP_TO = 20_000
SHORTLIST = 500
SHORTEST_RESPELLED = 5


class Index:
    """Vectors and BM25 over texts normalised for search. `name` picks the cache of vectors."""

    def __init__(self, embed: Embedder, texts: Sequence[str], name: str) -> None:
        self.texts = texts
        self.vectors = cached_vectors(embed, texts, name)
        self._signs = np.ascontiguousarray(_signs(self.vectors).T)
        self._words = BM25(k1=1.2, b=0.6)
        if texts:
            self._words.index([terms(text) or [""] for text in texts], show_progress=False)
            weights = self._words.scores
            self._all_words = np.bincount(weights["indices"], weights["data"]).astype(np.float32)

    def word_shares(self, query_terms: Sequence[str]) -> tuple[Vectors, Vectors]:
        """Each text's BM25 score as a share of the best one, and of the most that it could get."""
        words = self._bm25(query_terms)
        return words / words.max(initial=1), words / self._all_words

    def respelled(self, term: str) -> str:
        """Correct a term that no text has to an indexed one that is a typing mistake away."""
        known = self._words.vocab_dict
        if term in known or len(term) < SHORTEST_RESPELLED or not term.isalpha():
            return term
        nearest = process.extractOne(term, known.keys(), scorer=OSA.distance, score_cutoff=1)
        return nearest[0] if nearest else term

    def _bm25(self, query_terms: Sequence[str]) -> Vectors:
        if not (self.texts and query_terms):
            return np.zeros(len(self.texts), dtype=np.float32)
        return self._words.get_scores(list(dict.fromkeys(query_terms)))

    def cosines(self, vector: Vectors, bonus: Vectors) -> Vectors:
        """Return each text's cosine with the vector, or -1 if it is not on the shortlist."""
        if len(self.texts) <= EXACT_UP_TO:
            return _dots(self.vectors, vector)
        apart = np.bitwise_count(self._signs ^ _signs(vector[None]).T).sum(0, dtype=np.int32)
        rows = np.concatenate([lowest(apart, SHORTLIST), lowest(-bonus, SHORTLIST)])
        cosines = np.full(len(self.texts), -1, dtype=np.float32)
        cosines[rows] = _dots(self.vectors[rows], vector)
        return cosines


def lowest(values: NDArray, count: int) -> NDArray[np.int64]:
    """The rows of the lowest values, in order, without sorting the rest."""
    last = min(count, len(values)) - 1
    rows = np.flatnonzero(values <= np.partition(values, last)[last])
    return rows[np.argsort(values[rows], kind="stable")][:count]


def _dots(vectors: Vectors, vector: Vectors) -> Vectors:
    """Take dot products without BLAS, whose idle threads would spin on the next model's cores."""
    return np.einsum("ij,j->i", vectors, vector)


def _signs(vectors: Vectors) -> NDArray[np.uint64]:
    return np.packbits(vectors > 0, axis=1).view(np.uint64)


def cached_vectors(embed: Embedder, texts: Sequence[str], collection: str) -> Vectors:
    if not texts:
        return embed([])
    path = cache_folder("vectors") / f"{_key(f'{embed.name}{collection}'):x}.safetensors"
    known = {}
    with suppress(FileNotFoundError, SafetensorError, KeyError):
        saved = load_file(path)
        known = dict(zip(saved["keys"].tolist(), saved["vectors"], strict=True))
    keys = [_key(text) for text in texts]
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    known.update(zip(missing, embed(list(missing.values())), strict=True))
    if missing:
        # Vectors that are not asked for stay, as another library may share this cache.
        everything = {"keys": np.array(list(known)), "vectors": np.stack(list(known.values()))}
        with replacing(path) as partial:
            partial.write_bytes(save(everything))
    return np.stack([known[key] for key in keys])


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())
