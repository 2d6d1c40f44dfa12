"""Set the score past which the classifier calls a text fake."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from claimlight.classifier.classifier import Classifier
from claimlight.classifier.settings import Settings

from .examples import Example

# A training source's own dev split flatters the model, so only unseen sources and subjects count.
UNSEEN = {"covid_rumor", "jiaozhen", "written", "own"}
MOST_PER_GROUP = 250
REAL_CALLED_FAKE = 0.05
LEAST_MARGIN = 0.2


def calibrate(classifier: Classifier, dev: Sequence[Example]) -> Settings:
    """A threshold with that error rate, on a like number of texts from each unseen source."""
    unseen = []
    for source in sorted(UNSEEN):
        group = [example for example in dev if (example.source, example.label) == (source, "real")]
        unseen += random.Random(0).sample(group, min(len(group), MOST_PER_GROUP))
    texts = (example.text for example in tqdm(unseen, "Calibrating", leave=False))
    scores = [classifier.read(text).fake_probability for text in texts]
    fake_above = max(float(np.quantile(scores, 1 - REAL_CALLED_FAKE)), 0.5 + LEAST_MARGIN)
    return replace(classifier.settings, fake_above=round(fake_above, 4))
