"""Set, for each language, the score past which the classifier calls a text fake."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from claimlight.wording.classifier import Classifier
from claimlight.wording.config import ClassifierConfig

from ..data.examples import Example

# A training source's own dev split flatters the model, so unseen sources and subjects count. So do
# Cofacts' true forwards, whose copies were kept out of training, as they are what readers send.
UNSEEN = {"covid_rumor", "snopes", "jiaozhen", "written", "cofacts", "own"}
MOST_PER_GROUP = 250
REAL_CALLED_FAKE = 0.03
LEAST_THRESHOLD = 0.7


def calibrate(classifier: Classifier, dev: Sequence[Example]) -> ClassifierConfig:
    """Fit each language's threshold, so that it holds in every source.

    A language with no true texts keeps the threshold that it had.
    """
    groups = defaultdict(list)
    for example in dev:
        if example.source in UNSEEN and example.label == "real":
            groups[example.language, example.source].append(example.text)
    fitted: dict[str, float] = {}
    for (language, _), texts in tqdm(groups.items(), "Calibrating", leave=False):
        drawn = random.Random(0).sample(texts, min(len(texts), MOST_PER_GROUP))
        scores = [scored.fake_probability for scored in classifier.read_all(drawn)]
        needed = round(float(np.quantile(scores, 1 - REAL_CALLED_FAKE)), 4)
        fitted[language] = max(needed, fitted.get(language, LEAST_THRESHOLD))
    return replace(classifier.settings, fake_above=classifier.settings.fake_above | fitted)
