"""Fit the n-gram weights, by logistic regression."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

from claimlight.inference.vocabulary import Vocabulary
from claimlight.text.cleaning import clean
from claimlight.text.scripts import simplified, traditional
from claimlight.wording.classifier import cut
from claimlight.wording.ngrams import BUCKETS, ngram_buckets

from ..data.examples import Example

# Each of these has fake and real texts in like measure, so no n-gram stands for a source.
SOURCES = {"constraint", "weibo21", "cofacts", "written", "guokr", "own"}
INVERSE_PENALTY = 20
PAIRING = 3.0


def fit_ngrams(
    vocabulary: Vocabulary,
    examples: Sequence[Example],
    seed: int,
    paraphrases: Sequence[tuple[str, str]] = (),
) -> NDArray[np.float32]:
    """Fit a weight for each bucket. `paraphrases` are pairs of texts that should score alike."""
    used = [
        replace(example, text=text)
        for example in examples
        if example.source in SOURCES
        for text in dict.fromkeys([simplified(example.text), traditional(example.text)])
    ]
    rows = _features(vocabulary, [example.text for example in used])
    is_fake = np.array([example.label == "fake" for example in used])

    # An n-gram that leans one way on its own is penalised less.
    fake, real = (rows.sign().T @ labels.astype(float) + 1 for labels in (is_fake, ~is_fake))
    scale = np.sqrt((1 + np.log(fake / fake.sum() / (real / real.sum())) ** 2) / 2)

    if paraphrases:
        # A difference that is labelled both ways costs least when it scores nothing.
        before, after = (_features(vocabulary, side) for side in zip(*paraphrases, strict=True))
        rows = vstack([rows, *[PAIRING * (after - before)] * 2])
        is_fake = np.concatenate([is_fake, np.repeat([True, False], len(paraphrases))])

    regression = LogisticRegression(
        C=INVERSE_PENALTY, solver="liblinear", dual=True, fit_intercept=False, random_state=seed
    )
    weights = regression.fit(rows.multiply(scale).tocsr(), is_fake).coef_[0]
    return (weights * scale).astype(np.float32)


def _features(vocabulary: Vocabulary, texts: Sequence[str]) -> csr_matrix:
    cleaned = (clean(text.replace("#", " ")).text for text in texts)
    return ngram_features(cut(vocabulary, text).ids for text in cleaned)


def ngram_features(texts: Iterable[NDArray[np.int64]]) -> csr_matrix:
    """A row for the piece ids of each text, scaled as `ngram_logit` scales them."""
    rows = [np.unique(ngram_buckets(ids)) for ids in texts]
    sizes = np.array([len(row) for row in rows])
    values = np.repeat(1 / np.sqrt(sizes.clip(min=1)), sizes)
    layout = values, np.concatenate(rows), np.concatenate([[0], sizes.cumsum()])
    return csr_matrix(layout, shape=(len(rows), BUCKETS))
