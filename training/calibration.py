"""Set the scores past which the classifier gives a verdict."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from tqdm import tqdm

from claimlight.classifier.classifier import Classifier
from claimlight.classifier.settings import Settings

from .examples import Example

# A training source's own dev split flatters the model, so only unseen sources and subjects count.
UNSEEN = {"covid_rumor", "jiaozhen", "written", "own"}
MOST_PER_GROUP = 250
REAL_CALLED_FAKE = 0.05
# Vouching for a rumour does the most harm.
FAKE_CALLED_REAL = 0.025
LEAST_MARGIN = 0.2


def calibrate(classifier: Classifier, dev: Sequence[Example]) -> Settings:
    """Thresholds with those error rates, on a like number of texts from each unseen source."""
    scores: dict[str, list[float]] = {"fake": [], "real": []}
    unseen = []
    for source, label in product(sorted(UNSEEN), scores):
        group = [example for example in dev if (example.source, example.label) == (source, label)]
        unseen += random.Random(0).sample(group, min(len(group), MOST_PER_GROUP))
    for example in tqdm(unseen, "Calibrating", leave=False):
        scores[example.label].append(classifier.read(example.text).fake_probability)
    fake_above = max(float(np.quantile(scores["real"], 1 - REAL_CALLED_FAKE)), 0.5 + LEAST_MARGIN)
    real_below = min(float(np.quantile(scores["fake"], FAKE_CALLED_REAL)), 0.5 - LEAST_MARGIN)
    return replace(
        classifier.settings, fake_above=round(fake_above, 4), real_below=round(real_below, 4)
    )
