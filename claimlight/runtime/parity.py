"""Does an exported model give torch's answers? Checked on the machine that will serve it."""

import csv
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from claimlight.paths import shipped
from claimlight.runtime.vocabulary import Vocabulary

SAMPLES = 24

Outputs = Sequence[NDArray[np.float32]]


def sample_rows(job: str, vocabulary: Vocabulary) -> tuple[list[list[int]], list[list[int]]]:
    """Inputs from the shipped training text: some to quantise by, and others to check with."""
    texts: list[dict[str, str]] = []
    for path in sorted((shipped("data") / "written").glob("*.tsv")):
        with path.open(encoding="utf-8", newline="") as file:
            texts += csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    rows = []
    for number, first in enumerate(range(0, len(texts) - 1, len(texts) // (2 * SAMPLES))):
        one, other = (row["zh" if number % 4 > 1 else "en"] for row in texts[first : first + 2])
        if job == "entailment":
            rows.append(vocabulary.pair(one, other))
        else:
            text = one if number % 3 else f"{one} {other}"
            rows.append(vocabulary.encode(text.lower()).ids[: vocabulary.longest])
    return rows[::2], rows[1::2]


def shortfall(job: str, expected: Outputs, actual: Outputs) -> float:
    """The mean difference, as a share of what the job allows: over 1 is a failure."""
    difference, allowed = _DIFFERENCES[job]
    return (
        float(np.mean([difference(*pair) for pair in zip(expected, actual, strict=True)])) / allowed
    )


def _in_fake_probability(expected: NDArray, actual: NDArray) -> float:
    def probability(scores: NDArray) -> float:
        logit = np.average(scores[:, 1], weights=np.exp(scores[:, 0] - scores[:, 0].max()))
        return 1 / (1 + np.exp(-logit))

    return abs(probability(expected) - probability(actual))


def _in_top_twelve(expected: NDArray, actual: NDArray) -> float:
    kept = [np.isin(one[:12], other[:12]) for one, other in zip(expected, actual, strict=True)]
    return 1 - float(np.mean(kept))


_DIFFERENCES: dict[str, tuple[Callable[[NDArray, NDArray], float], float]] = {
    "classifier": (_in_fake_probability, 0.01),
    "embedder": (lambda expected, actual: 1 - expected @ actual, 0.003),
    "entailment": (lambda expected, actual: np.abs(expected - actual).max(), 0.025),
    "generator": (_in_top_twelve, 0.15),
}
