"""Does an exported model give torch's answers? Checked on the machine that will serve it."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit, softmax

from claimlight.matching.message import Message
from claimlight.matching.pairs import PAIRINGS, encode
from claimlight.paths import shipped
from claimlight.runtime.vocabulary import Vocabulary
from claimlight.signs.tags import unmarked

SAMPLES = 24
# A threshold may be fitted near any of these. Within the margin, in log odds, it is a toss-up.
THRESHOLDS = logit(np.array([0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95]))
MARGIN = 0.5

Outputs = Sequence[NDArray[np.float32]]


def sample_rows(job: str, vocabulary: Vocabulary) -> tuple[list[list[int]], list[list[int]]]:
    """Inputs from the shipped training text: some to quantise by, and others to check with."""
    if job in PAIRINGS:
        return _sample_pairs(job, vocabulary)
    if job == "signs":
        return _sample_signs(vocabulary)
    texts = _read(*sorted((shipped("data") / "written").glob("*.tsv")))
    rows = []
    for number, first in enumerate(range(0, len(texts) - 1, len(texts) // (2 * SAMPLES))):
        one, other = (row["zh" if number % 4 > 1 else "en"] for row in texts[first : first + 2])
        if job == "entailment":
            rows.append(vocabulary.pair(one, other))
        else:
            text = one if number % 3 else f"{one} {other}"
            rows.append(vocabulary.encode(text.lower()).ids[: vocabulary.longest])
    return rows[::2], rows[1::2]


def _sample_pairs(job: str, vocabulary: Vocabulary) -> tuple[list[list[int]], list[list[int]]]:
    """Checked on pairs that the shipped matcher finds hard, where a decision can tip."""
    rows = []
    for row in _read(shipped("data") / "matching" / "borderline.tsv"):
        claim, message = Message(row["claim"]), Message(row["message"])
        texts = encode(vocabulary, claim), encode(vocabulary, message)
        rows.append(PAIRINGS[job](vocabulary, *texts, message.span).ids.tolist())
    return rows[::3], rows[1::3] + rows[2::3]


def _sample_signs(vocabulary: Vocabulary) -> tuple[list[list[int]], list[list[int]]]:
    written = _read(*sorted((shipped("data") / "signs").glob("written-*.tsv")))
    texts = (unmarked(row["text"])[0] for row in written[:: len(written) // (2 * SAMPLES)])
    rows = [encode(vocabulary, Message(text)).ids[: vocabulary.longest].tolist() for text in texts]
    return rows[::2], rows[1::2]


def _read(*paths: Path) -> list[dict[str, str]]:
    lines = (path.read_text(encoding="utf-8").splitlines() for path in paths)
    return [
        row for own in lines for row in csv.DictReader(own, delimiter="\t", quoting=csv.QUOTE_NONE)
    ]


def shortfall(job: str, expected: Outputs, actual: Outputs) -> float:
    """The mean difference, as a share of what the job allows: over 1 is a failure."""
    difference, allowed = _DIFFERENCES[job]
    return (
        float(np.mean([difference(*pair) for pair in zip(expected, actual, strict=True)])) / allowed
    )


def _in_pooled_probability(expected: NDArray, actual: NDArray) -> float:
    def probability(scores: NDArray) -> float:
        logit = np.average(scores[:, 1], weights=np.exp(scores[:, 0] - scores[:, 0].max()))
        return 1 / (1 + np.exp(-logit))

    return abs(probability(expected) - probability(actual))


def _in_scam_and_tags(expected: NDArray, actual: NDArray) -> float:
    before, after = (softmax(one[:, 2:], axis=1) for one in (expected, actual))
    return max(_in_pooled_probability(expected, actual), np.abs(before - after).max())


def _in_top_twelve(expected: NDArray, actual: NDArray) -> float:
    kept = [np.isin(one[:12], other[:12]) for one, other in zip(expected, actual, strict=True)]
    return 1 - float(np.mean(kept))


def _in_decisions(expected: NDArray, actual: NDArray) -> float:
    """1 if a score that was clear of some threshold has crossed it."""
    before, after = (logit(one).reshape(-1, 1) - THRESHOLDS for one in (expected, actual))
    return float(((abs(before) > MARGIN) & (before * after < 0)).any())


_DIFFERENCES: dict[str, tuple[Callable[[NDArray, NDArray], float], float]] = {
    "classifier": (_in_pooled_probability, 0.01),
    "embedder": (lambda expected, actual: 1 - expected @ actual, 0.003),
    "entailment": (lambda expected, actual: np.abs(expected - actual).max(), 0.025),
    "matcher": (lambda expected, actual: _in_decisions(expected[0, 0], actual[0, 0]), 0.02),
    "signs": (_in_scam_and_tags, 0.02),
    "stance": (_in_decisions, 0.02),
    "generator": (_in_top_twelve, 0.15),
}
