"""Does an exported model give torch's answers? Checked on the machine that will serve it."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit, softmax

from claimlight.inference.vocabulary import Vocabulary
from claimlight.matching.message import Message
from claimlight.matching.pairs import Encoded, encode
from claimlight.paths import shipped
from claimlight.wording.tags import unmarked

SAMPLES = 24
# A threshold may be fitted near any of these. Within the margin, in log odds, it is a toss-up.
THRESHOLDS = logit(np.array([0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95]))
MARGIN = 0.5

Outputs = Sequence[NDArray[np.float32]]
# Rows of the shipped training text: some to quantise by, and others to check with.
Samples = tuple[list[list[int]], list[list[int]]]


@dataclass(frozen=True)
class Parity:
    """How to check one model: on which `samples`, and the mean `difference` that is `allowed`."""

    samples: Callable[[Vocabulary], Samples]
    difference: Callable[[NDArray, NDArray], float]
    allowed: float

    def error(self, expected: Outputs, actual: Outputs) -> float:
        """The mean difference, as a share of what is allowed: over 1 is a failure."""
        pairs = zip(expected, actual, strict=True)
        return float(np.mean([self.difference(*pair) for pair in pairs])) / self.allowed


def statements(vocabulary: Vocabulary) -> Samples:
    texts = (
        one if number % 3 else f"{one} {other}" for number, (one, other) in enumerate(_neighbours())
    )
    rows = [vocabulary.encode(text.lower()).ids[: vocabulary.longest] for text in texts]
    return rows[::2], rows[1::2]


def statement_pairs(vocabulary: Vocabulary) -> Samples:
    rows = [vocabulary.pair(*pair) for pair in _neighbours()]
    return rows[::2], rows[1::2]


def borderline_pairs(pairing: Callable[..., Encoded]) -> Callable[[Vocabulary], Samples]:
    """Sample pairs that the shipped matcher finds hard, where a decision can tip."""

    def samples(vocabulary: Vocabulary) -> Samples:
        rows = []
        for row in _read(shipped("data") / "matching" / "borderline.tsv"):
            claim, message = Message(row["claim"]), Message(row["message"])
            texts = encode(vocabulary, claim), encode(vocabulary, message)
            rows.append(pairing(vocabulary, *texts, message.span).ids.tolist())
        return rows[::3], rows[1::3] + rows[2::3]

    return samples


def signed_messages(vocabulary: Vocabulary) -> Samples:
    written = _read(*sorted((shipped("data") / "signs").glob("written-*.tsv")))
    texts = (unmarked(row["text"])[0] for row in written[:: len(written) // (2 * SAMPLES)])
    rows = [encode(vocabulary, Message(text)).ids[: vocabulary.longest].tolist() for text in texts]
    return rows[::2], rows[1::2]


def in_pooled_probability(expected: NDArray, actual: NDArray) -> float:
    def probability(scores: NDArray) -> float:
        logit = np.average(scores[:, 1], weights=np.exp(scores[:, 0] - scores[:, 0].max()))
        return 1 / (1 + np.exp(-logit))

    return abs(probability(expected) - probability(actual))


def in_scam_and_tags(expected: NDArray, actual: NDArray) -> float:
    before, after = (softmax(one[:, 2:], axis=1) for one in (expected, actual))
    return max(in_pooled_probability(expected, actual), np.abs(before - after).max())


def in_top_twelve(expected: NDArray, actual: NDArray) -> float:
    kept = [np.isin(one[:12], other[:12]) for one, other in zip(expected, actual, strict=True)]
    return 1 - float(np.mean(kept))


def in_decisions(expected: NDArray, actual: NDArray) -> float:
    """Return 1 if a score that was clear of some threshold has crossed it, and otherwise 0."""
    before, after = (logit(one).reshape(-1, 1) - THRESHOLDS for one in (expected, actual))
    return float(((abs(before) > MARGIN) & (before * after < 0)).any())


def in_first_decision(expected: NDArray, actual: NDArray) -> float:
    return in_decisions(expected[0, 0], actual[0, 0])


def _neighbours() -> Iterator[list[str]]:
    """Pairs of adjacent model-written statements, in both languages."""
    texts = _read(*sorted((shipped("data") / "written").glob("*.tsv")))
    for number, first in enumerate(range(0, len(texts) - 1, len(texts) // (2 * SAMPLES))):
        yield [row["zh" if number % 4 > 1 else "en"] for row in texts[first : first + 2]]


def _read(*paths: Path) -> list[dict[str, str]]:
    lines = (path.read_text(encoding="utf-8").splitlines() for path in paths)
    return [
        row for own in lines for row in csv.DictReader(own, delimiter="\t", quoting=csv.QUOTE_NONE)
    ]
