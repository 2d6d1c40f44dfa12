"""Set, for each language, how sure the tagger must be of a sign and of a scam."""

from collections.abc import Sequence

import numpy as np

from claimlight.results import Sign
from claimlight.wording.tagger import Tagger

from .examples import SignExample

# Of the signs shown in real messages. Labels omit many that are right, so this is a floor.
AS_LABELLED = 0.76
NOTICES_ACCUSED = 0.02
LEAST = 0.3

GENUINE = {"written notice", "written warning"}


def fit(tagger: Tagger, dev: Sequence[SignExample]) -> dict[str, float]:
    thresholds: dict[str, float] = {}
    for language in ("en", "zh"):
        own = [one for one in dev if one.language == language]
        real = [one for one in own if one.source != "chat" and not one.source.startswith("written")]
        genuine = tagger.read_all([one.text for one in own if one.source in GENUINE])
        scam = np.quantile([one.scam_probability for one in genuine] or [0], 1 - NOTICES_ACCUSED)
        thresholds |= {
            f"sign_{language}": _for_a_sign(tagger, real),
            f"scam_{language}": float(scam),
        }
    return {name: round(max(value, LEAST), 4) for name, value in thresholds.items()}


def is_labelled(sign: Sign, labels: Sequence[Sign]) -> bool:
    alike = (one for one in labels if one.kind == sign.kind)
    return any(one.start < sign.end and sign.start < one.end for one in alike)


def _for_a_sign(tagger: Tagger, messages: Sequence[SignExample]) -> float:
    """Find the lowest threshold at which enough of the signs shown are right."""
    taggings = zip(messages, tagger.read_all([one.text for one in messages]), strict=True)
    found = [
        (score, is_labelled(sign, one.signs))
        for one, own in taggings
        for sign, score in own.phrases
    ]
    scores, right = np.array(sorted(found, reverse=True)).reshape(-1, 2).T
    precision = right.cumsum() / np.arange(1, len(right) + 1)
    weakest = scores[precision >= AS_LABELLED].min(initial=1)
    return float(weakest + scores[scores < weakest].max(initial=0)) / 2
