"""Search texts by meaning and by words at once. A change makes a new index, in a moment."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA
from scipy import sparse

from claimlight.matching.embedder import WIDTH, Vectors
from claimlight.matching.features import Features

# In a larger index, cosines are taken only for a shortlist: the texts whose vectors agree most
# with the query's in sign, which is 32 times less to read, and those with most words in common.
EXACT_UP_TO = 4_000
SHORTLIST = 500
SHORTEST_RESPELLED = 5
BM25_K1, BM25_B = 1.2, 0.6


@dataclass
class Index:
    """A row for each text. `counts` is (texts, terms), whose columns `vocabulary` numbers.

    BM25 is worked out here, as libraries for it can only index everything again.
    """

    vectors: Vectors = field(default_factory=lambda: np.zeros((0, WIDTH), np.float32))
    counts: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((0, 0), dtype="f"))
    vocabulary: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._signs = np.ascontiguousarray(_signs(self.vectors).T)
        self._weights = weights = _bm25_weights(self.counts)
        self._all_words = weights.sum(1).clip(min=1e-6)
        self._known = set(compress(self.vocabulary, np.diff(weights.indptr).tolist()))
        self._by_length = defaultdict(list)
        for term in filter(self._known.__contains__, self.vocabulary):
            self._by_length[len(term)].append(term)

    def changed(self, is_kept: NDArray[np.bool_], added: Sequence[Features]) -> "Index":
        """Keep some rows, and put others after them."""
        vocabulary, kept = dict(self.vocabulary), np.flatnonzero(is_kept)
        columns, ends = [], [0]
        for one in added:
            columns += [vocabulary.setdefault(term, len(vocabulary)) for term in one.terms.split()]
            ends.append(len(columns))
        shape = len(added), len(vocabulary)
        new = sparse.csr_array((np.ones(len(columns), "f"), columns, ends), shape)
        new.sum_duplicates()
        old = self.counts[kept]
        old.resize(len(kept), len(vocabulary))
        vectors = np.empty((len(kept) + len(added), WIDTH), np.float32)
        # In its default mode, it would make a copy of the whole first.
        self.vectors.take(kept, 0, vectors[: len(kept)], mode="clip")
        for row, one in enumerate(added, len(kept)):
            vectors[row] = np.frombuffer(one.vector, np.float32)
        return Index(vectors, sparse.vstack([old, new], "csr"), vocabulary)

    def word_shares(self, query_terms: Sequence[str]) -> tuple[Vectors, Vectors]:
        """Each text's BM25 score as a share of the best one, and of the most that it could get."""
        weights, words = self._weights, np.zeros(len(self.vectors), np.float32)
        for column in sorted({self.vocabulary[term] for term in self._known & {*query_terms}}):
            own = slice(*weights.indptr[column : column + 2])
            words[weights.indices[own]] += weights.data[own]
        return words / words.max(initial=1), words / self._all_words

    def respelled(self, term: str) -> str:
        """Correct a term that no text has to an indexed one that is a typing mistake away."""
        if term in self._known or len(term) < SHORTEST_RESPELLED or not term.isalpha():
            return term
        for length in (len(term), len(term) + 1, len(term) - 1):
            known = self._by_length.get(length, [])
            if nearest := process.extractOne(term, known, scorer=OSA.distance, score_cutoff=1):
                return nearest[0]
        return term

    def cosines(self, vector: Vectors, bonus: Vectors) -> Vectors:
        """Return each text's cosine with the vector, or -1 if it is not on the shortlist."""
        if len(self.vectors) <= EXACT_UP_TO:
            return _dots(self.vectors, vector)
        apart = np.bitwise_count(self._signs ^ _signs(vector[None]).T).sum(0, dtype=np.int16)
        rows = np.concatenate([lowest(apart, SHORTLIST), lowest(-bonus, SHORTLIST)])
        cosines = np.full(len(self.vectors), -1, dtype=np.float32)
        cosines[rows] = _dots(self.vectors[rows], vector)
        return cosines


def lowest(values: NDArray, count: int) -> NDArray[np.int64]:
    """The rows of the lowest values, in order, without sorting the rest."""
    last = min(count, len(values)) - 1
    bound = np.partition(values, last)[last]
    rows = np.concatenate([np.flatnonzero(values < bound), np.flatnonzero(values == bound)])[:count]
    return rows[np.argsort(values[rows], kind="stable")]


def _bm25_weights(counts: sparse.csr_array) -> sparse.csc_array:
    """Weigh each term of each text, as Lucene does."""
    weights, lengths = counts.tocsc(), counts.sum(1)
    having = np.diff(weights.indptr)
    rarity = np.log1p((len(lengths) - having + 0.5) / (having + 0.5)).astype(np.float32)
    damping = BM25_K1 * (1 - BM25_B + BM25_B * lengths * len(lengths) / max(lengths.sum(), 1))
    weights.data = rarity.repeat(having) * weights.data / (weights.data + damping[weights.indices])
    return weights


def _dots(vectors: Vectors, vector: Vectors) -> Vectors:
    """Take dot products without BLAS, whose idle threads would spin on the next model's cores."""
    return np.einsum("ij,j->i", vectors, vector)


def _signs(vectors: Vectors) -> NDArray[np.uint64]:
    return np.packbits(vectors > 0, axis=1).view(np.uint64)
