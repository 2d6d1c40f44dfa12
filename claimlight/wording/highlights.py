"""Weigh a message's words so that the highlights tell the same story as the verdict."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from claimlight.policy import is_upheld
from claimlight.results import Claim, Segment, Sign
from claimlight.text.words import FUNCTION_WORDS, Span, word_spans
from claimlight.wording.scores import TokenScores

MATCHED_WORD, SIGN_WORD = 0.7, 0.2
BESIDE_A_SIGN = 0.5
# An unsure claim's marks stay below the widget's strongest grade.
FAINTEST_UNSURE, STRONGEST_UNSURE = 0.2, 0.6


FAINTEST = 0.15


def highlight_claims(
    text: str,
    claims: Sequence[Claim],
    matched: Mapping[Span, Sequence[Span]],
    signs: Sequence[Sign],
    scores: TokenScores,
    piece_scores: NDArray[np.float64],
) -> tuple[Segment, ...]:
    """Cut a text into segments, weighted by how suspect each word is.

    `matched` gives the pieces that make each matched claim. Their words, and those of signs, are
    marked even where the classifier saw nothing, and its scores grade them. Beside a sign, an
    unmatched claim is marked only if it leans fake itself.
    """
    marked = _marked(claims)
    inside, making, warning = np.zeros((3, len(text)), dtype=bool)
    for claim in marked:
        pieces = matched.get((claim.start, claim.end), ())
        is_whole = claim.evidence or not signs or claim.fake_probability >= BESIDE_A_SIGN
        for start, end in pieces or [(claim.start, claim.end if is_whole else claim.start)]:
            inside[start:end], making[start:end] = True, bool(pieces)
    for sign in signs:
        inside[sign.start : sign.end] = warning[sign.start : sign.end] = True
    words = [(start, end) for start, end in word_spans(text) if inside[start:end].mean() >= 0.5]
    weights = scale(pool_into_words(words, scores.starts, scores.ends, piece_scores))
    strength = _strength(marked, scores)
    for index, (start, end) in enumerate(words):
        grade = weights[index]
        if making[start:end].any():
            is_content = text[start:end].lower() not in FUNCTION_WORDS
            weights[index] = is_content * (MATCHED_WORD + (1 - MATCHED_WORD) * grade)
        weights[index] *= strength
        if warning[start:end].any():
            room = max(strength, STRONGEST_UNSURE) - SIGN_WORD
            weights[index] = max(weights[index], SIGN_WORD + room * grade)
    return cut_segments(text, words, weights)


def _marked(claims: Sequence[Claim]) -> list[Claim]:
    """Choose the claims to highlight.

    Fake ones if there are any, else matched ones that are unsure, else all unsure ones. Never one
    that sides with a fact-check.
    """
    fake = [claim for claim in claims if claim.verdict == "fake"]
    unsure = [claim for claim in claims if claim.verdict == "unsure" and not is_upheld(claim)]
    return fake or [claim for claim in unsure if claim.evidence] or unsure


def _strength(marked: Sequence[Claim], scores: TokenScores) -> float:
    if any(claim.verdict == "fake" for claim in marked):
        return 1.0
    return FAINTEST_UNSURE + (STRONGEST_UNSURE - FAINTEST_UNSURE) * scores.fake_probability


def pool_into_words(
    words: Sequence[Span], starts: NDArray[np.int64], ends: NDArray[np.int64], scores: NDArray
) -> NDArray[np.float64]:
    """Sum the pieces' scores by word. A piece that spans several words is shared by length."""
    per_character = np.zeros(max([0, *ends, *(end for _, end in words)]))
    for start, end, score in zip(starts, ends, scores, strict=True):
        per_character[start:end] += score / (end - start)
    return np.array([per_character[start:end].sum() for start, end in words])


def scale(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """Scale scores to weights from 0 to 1. The root keeps lesser words visible."""
    if not len(scores) or scores.max() <= 0:
        return np.zeros_like(scores)
    return (scores.clip(min=0) / scores.max()) ** 0.6


def cut_segments(text: str, words: Sequence[Span], weights: NDArray) -> tuple[Segment, ...]:
    segments = []
    position = 0
    for (start, end), weight in zip(words, weights.round(3), strict=True):
        if weight >= FAINTEST:
            segments += [
                Segment(text[position:start], 0.0),
                Segment(text[start:end], float(weight)),
            ]
            position = end
    segments.append(Segment(text[position:], 0.0))
    return tuple(segment for segment in segments if segment.text)
