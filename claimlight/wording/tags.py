"""Signs as a model gives them, a tag for each piece, and as training text marks them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, get_args

import numpy as np
import regex
from numpy.typing import NDArray

from claimlight.results import Sign, SignKind
from claimlight.text.words import Span, hull

TAGS: tuple[SignKind | None, ...] = (None, *get_args(SignKind))

# In log odds. What a change of tag costs, so that one weak word neither starts nor ends a phrase.
TRANSITION_COST = 1.0
# Given to every kind, so that doubtful phrases too are scored, and a threshold decides.
SIGN_BIAS = 0.7

_MARKED = regex.compile(r"\[\[(\w+):(.+?)\]\]")


class Tagged(NamedTuple):
    """A sign with its `score`: the mean probability of its kind, over its words."""

    sign: Sign
    score: float


def phrases(words: Sequence[Span], probabilities: NDArray) -> Iterator[Tagged]:
    """Group one sentence's words into signs. `probabilities` is (words, tags)."""
    gains = np.log(probabilities + 1e-9) + SIGN_BIAS * (np.arange(len(TAGS)) > 0)
    for tag, run in groupby(enumerate(_best_path(gains)), key=lambda word: word[1]):
        if kind := TAGS[tag]:
            rows = [row for row, _ in run]
            sign = Sign(*hull(words[row] for row in rows), kind)
            yield Tagged(sign, float(probabilities[rows, tag].mean()))


def unmarked(marked: str) -> tuple[str, tuple[Sign, ...]]:
    """Split marked text, like "[[scare:Urgent]]: read this", into plain text and signs."""
    text, *parts = _MARKED.split(marked)
    signs = []
    for kind, words, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        signs.append(Sign(len(text), len(text) + len(words), kind))
        text += words + after
    return text, tuple(signs)


def _best_path(gains: NDArray) -> list[int]:
    """Tag the words by the Viterbi algorithm, starting and ending outside any sign."""
    costs = TRANSITION_COST * (1 - np.eye(len(TAGS)))
    totals, came_from = -costs[0], []
    for own in gains:
        arrivals = totals - costs
        came_from.append(arrivals.argmax(1))
        totals = arrivals.max(1) + own
    path = [int((totals - costs[0]).argmax())]
    for previous in reversed(came_from):
        path.append(int(previous[path[-1]]))
    return path[-2::-1] if came_from else []
