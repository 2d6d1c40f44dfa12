"""Fine-tune the sign tagger: `claimlight train signs`."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate.utils import send_to_device, set_seed
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from claimlight.inference.lora import save_weights, trained_weights
from claimlight.inference.model import Model
from claimlight.inference.networks import SignScorer
from claimlight.inference.spec import AdapterConfig
from claimlight.inference.torch_runner import TorchRunner
from claimlight.inference.vocabulary import Vocabulary, load_vocabulary
from claimlight.wording.networks import TaggerNetwork, load_tagger_network
from claimlight.wording.tagger import Tagger

from ..classifier.ngrams import ngram_features
from ..loop import new_accelerator, optimise
from ..recipe import PINNED_REVISIONS, SignsRecipe, starting_folder
from .batches import collate, epoch_batches, tagger_loss, varied_pieces
from .examples import SignExample
from .thresholds import fit

CHAT_FOR_NGRAMS, INVERSE_PENALTY = 0.25, 30


def train(
    recipe: SignsRecipe, examples: Sequence[SignExample], dev: Sequence[SignExample], out: Path
) -> list[float]:
    accelerator = new_accelerator(recipe)
    set_seed(recipe.seed)
    adapter, network = _starting_point(recipe)
    # The network stays in eval mode: dropout is slow on a CPU, and batches mask pieces instead.
    network.to(accelerator.device)
    optimizer = torch.optim.AdamW(trained_weights(network).values())
    vocabulary, rng = load_vocabulary(adapter.pretrained), random.Random(recipe.seed)
    batches = [
        batch
        for _ in range(recipe.epochs)
        for batch in epoch_batches(examples, vocabulary, recipe.batch_pieces, rng)
    ]

    def loss_on(model: Any, number: int) -> Tensor:
        inputs, targets = send_to_device(collate(batches[number], vocabulary), accelerator.device)
        return tagger_loss(model(**inputs), **targets) / recipe.batch_pieces

    losses = optimise(accelerator, network, optimizer, loss_on, len(batches), recipe, examples, out)
    if accelerator.is_main_process:
        ngrams = _scam_ngrams(examples, vocabulary, rng)
        save_weights(network, out, cues=torch.from_numpy(ngrams))
        adapter.save(out)
        tagger = Tagger(Model(vocabulary, TorchRunner(SignScorer(network))), ngrams, {})
        replace(adapter, thresholds=fit(tagger, dev)).save(out)
    return losses


def _scam_ngrams(
    examples: Sequence[SignExample], vocabulary: Vocabulary, rng: random.Random
) -> NDArray[np.float32]:
    drawn = [one for one in examples if one.source != "chat" or rng.random() < CHAT_FOR_NGRAMS]
    rows = ngram_features(varied_pieces(one, vocabulary, rng).ids for one in drawn)
    regression = LogisticRegression(
        C=INVERSE_PENALTY, solver="liblinear", dual=True, fit_intercept=False, random_state=0
    )
    return regression.fit(rows, [one.is_scam for one in drawn]).coef_[0].astype(np.float32)


def _starting_point(recipe: SignsRecipe) -> tuple[AdapterConfig, TaggerNetwork]:
    if recipe.start_from:
        start = starting_folder(recipe.start_from, "signs")
        return AdapterConfig.load(start, "signs"), load_tagger_network(start)
    shape = PINNED_REVISIONS.get(recipe.base), recipe.lora_rank, recipe.frozen_layers
    adapter = AdapterConfig("signs", recipe.base, *shape, {})
    return adapter, TaggerNetwork(adapter)
