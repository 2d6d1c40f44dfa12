"""Fine-tune the classifier: `claimlight train classifier --out FOLDER`."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate.utils import send_to_device, set_seed
from numpy.typing import NDArray
from torch import Tensor
from tqdm import tqdm

from claimlight.inference.lora import trained_weights
from claimlight.inference.model import Model
from claimlight.inference.networks import PieceScorer
from claimlight.inference.torch_runner import TorchRunner
from claimlight.inference.vocabulary import load_vocabulary
from claimlight.paths import shipped_classifier
from claimlight.wording import networks
from claimlight.wording.classifier import Classifier, load_ngrams
from claimlight.wording.config import ClassifierConfig
from claimlight.wording.networks import ClassifierNetwork
from claimlight.wording.ngrams import BUCKETS

from ..data.corpus import Corpus
from ..data.examples import Example
from ..loop import new_accelerator, optimise
from ..recipe import PINNED_REVISIONS, SHIPPED, Recipe
from .batches import classifier_loss, collate, epoch_batches
from .calibration import calibrate
from .ngrams import fit_ngrams

# In pieces. Few messages reach it, so the served window is shorter, where the model reads best.
LONGEST_MESSAGE = 192


def train(recipe: Recipe, corpus: Corpus, out: Path) -> list[float]:
    accelerator = new_accelerator(recipe)
    set_seed(recipe.seed)
    if recipe.start_from:
        settings, network = starting_point(recipe.start_from)
    else:
        revision = PINNED_REVISIONS.get(recipe.base)
        settings = ClassifierConfig(recipe.base, revision, recipe.lora_rank, recipe.frozen_layers)
        network = networks.build(settings)
    # The network stays in eval mode: dropout is slow on a CPU, and batches mask pieces instead.
    network.to(accelerator.device)
    optimizer = torch.optim.AdamW(trained_weights(network).values())
    vocabulary = load_vocabulary(settings.pretrained)

    examples, dev = (
        [example for example in split if recipe.language in (None, example.language)]
        for split in (corpus.train, corpus.dev)
    )
    rng = random.Random(recipe.seed)
    batches = [
        batch
        for _ in tqdm(range(recipe.epochs), "Making batches", leave=False)
        for batch in epoch_batches(examples, vocabulary, LONGEST_MESSAGE, recipe.batch_pieces, rng)
    ]
    # Dividing by the mean batch's size makes every text count the same, whatever its length.
    parts_per_batch = sum(len(message) for batch in batches for message in batch) / len(batches)

    def loss_on(model: Any, number: int) -> Tensor:
        inputs, targets = send_to_device(collate(batches[number], vocabulary), accelerator.device)
        return classifier_loss(model(**inputs), **targets) / parts_per_batch

    losses = optimise(accelerator, network, optimizer, loss_on, len(batches), recipe, examples, out)
    if accelerator.is_main_process:
        ngrams = fit_ngrams(vocabulary, examples, recipe.seed) + kept_ngrams(
            recipe.start_from, examples
        )
        calibrate_and_save(network, ngrams, settings, dev, out)
    return losses


def classifier_folder(name: str) -> Path:
    return shipped_classifier() if name == SHIPPED else Path(name)


def starting_point(name: str) -> tuple[ClassifierConfig, ClassifierNetwork]:
    folder = classifier_folder(name)
    return ClassifierConfig.load(folder), networks.load_trainable(folder)


def kept_ngrams(start_from: str | None, examples: Sequence[Example]) -> NDArray[np.float32]:
    """Return the starting model's n-gram weights when training on a user's file, else zeros.

    The public sets would count twice.
    """
    if start_from and any(example.source == "own" for example in examples):
        return load_ngrams(classifier_folder(start_from))
    return np.zeros(BUCKETS, dtype=np.float32)


def calibrate_and_save(
    network: ClassifierNetwork,
    ngrams: NDArray[np.float32],
    settings: ClassifierConfig,
    dev: Sequence[Example],
    out: Path,
) -> None:
    model = Model(load_vocabulary(settings.pretrained), TorchRunner(PieceScorer(network)))
    networks.save(network, ngrams, calibrate(Classifier(model, settings, ngrams), dev), out)
