"""Our highlights beside three other methods, on one model: `claimlight eval highlights`."""

import ast
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path
from statistics import fmean

import numpy as np
from tqdm import tqdm

from claimlight.library.datasets import dataset_files, read_dataset_table
from claimlight.paths import shipped_classifier
from claimlight.text.words import Span, word_spans
from claimlight.wording.classifier import Classifier, Pieces
from claimlight.wording.highlights import pool_into_words

from ..data.examples import Example
from .attributions import Attributions, Scores
from .measures import SEED, Measure
from .samples import POST_SOURCES, as_tested, joined_messages

GRADIENT_STEPS = 16
MASKED_SHARES = (0.05, 0.1, 0.2, 0.3, 0.5)
MESSAGES_TO_DRAW_FROM = 5000


def evaluate(folder: Path | None, examples: Sequence[Example], limit: int) -> Iterator[Measure]:
    attributions = Attributions(folder or shipped_classifier(), GRADIENT_STEPS)
    for language, source in POST_SOURCES.items():
        posts = [example for example in examples if example.source == source]
        random.Random(SEED).shuffle(posts)
        yield from _means(f"{language}: AOPC", _faithfulness(attributions, posts), limit)
        yield from _means(f"{language}: finds the fake post", _finding(attributions, posts), limit)
    yield from _means("X-CLAIM token F1", _claim_spans(attributions), limit)


def _means(name: str, rows: Iterator[dict[str, float]], limit: int) -> Iterator[Measure]:
    taken = list(tqdm(islice(rows, limit), name, limit, leave=False))
    for method in taken[0] if taken else ():
        yield Measure(f"{name}, {method}", 100 * fmean(row[method] for row in taken), len(taken))


def _by_word(attributions: Attributions, text: str, words: list[Span]) -> dict[str, Scores]:
    """Score words by each method. Empty past one window, which two methods cannot read."""
    pieces = attributions.classifier.encode(text)
    if len(pieces) > attributions.classifier.settings.window or not pieces.is_content.any():
        return {}
    starts, ends = pieces.offsets.T
    methods = attributions.methods.items()
    return {name: pool_into_words(words, starts, ends, method(pieces)) for name, method in methods}


def _finding(attributions: Attributions, posts: Sequence[Example]) -> Iterator[dict[str, float]]:
    for text, fake in joined_messages(posts, MESSAGES_TO_DRAW_FROM):
        words = word_spans(text)
        if scores := _by_word(attributions, text, words):
            yield {name: words[own.argmax()][0] in fake for name, own in scores.items()}


def _claim_spans(attributions: Attributions) -> Iterator[dict[str, float]]:
    """Measure token F1 on X-CLAIM. Marking as many tokens as the claim has needs no threshold."""
    for row in read_dataset_table(*dataset_files("xclaim")):
        tokens, firsts, lasts = map(ast.literal_eval, row.values())
        starts = accumulate((len(token) + 1 for token in tokens), initial=0)
        words = [(start, start + len(one)) for start, one in zip(starts, tokens, strict=False)]
        claim = np.arange(firsts[0], lasts[0] + 1)
        if scores := _by_word(attributions, " ".join(tokens), words):
            marked = {name: np.argsort(-own)[: len(claim)] for name, own in scores.items()}
            f1 = {name: np.isin(own, claim).mean() for name, own in marked.items()}
            yield f1 | {"chance": len(claim) / len(tokens)}


def _faithfulness(
    attributions: Attributions, posts: Sequence[Example]
) -> Iterator[dict[str, float]]:
    """How far the whole score of a post that leans fake falls as its top words are masked."""
    classifier, rng = attributions.classifier, np.random.default_rng(SEED)
    for text in map(as_tested, posts):
        before, words = classifier.read(text).fake_probability, word_spans(text)
        if before >= 0.5 and words and (scores := _by_word(attributions, text, words)):
            scores["chance"] = rng.random(len(words))
            pieces = classifier.encode(text)
            yield {
                name: before
                - _masked_score(classifier, pieces, [words[r] for r in np.argsort(-own)])
                for name, own in scores.items()
            }


def _masked_score(classifier: Classifier, pieces: Pieces, ranked: list[Span]) -> float:
    starts, ends = pieces.offsets.T
    texts = []
    for share in MASKED_SHARES:
        top = ranked[: max(round(share * len(ranked)), 1)]
        masked = np.any([(starts < end) & (start < ends) for start, end in top], axis=0)
        ids = np.where(masked, classifier.model.vocabulary.mask, pieces.ids)
        texts.append(replace(pieces, ids=ids))
    return fmean(scored.fake_probability for scored in classifier.read_pieces(texts))
