"""Adapt a model: `claimlight train matcher` and `claimlight train stance`."""

import random
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import send_to_device, set_seed
from torch import Tensor

from claimlight.errors import InputError
from claimlight.inference.lora import trained_weights
from claimlight.inference.spec import AdapterConfig
from claimlight.inference.vocabulary import load_vocabulary
from claimlight.matching.cross_encoders import TrainedMatcher
from claimlight.matching.network import PairNetwork, load_network, save_network

from ..loop import new_accelerator, optimise
from ..recipe import PINNED_REVISIONS, PairRecipe, starting_folder
from .batches import collate, encode_rows, into_batches, pair_loss
from .corpus import Corpus
from .pairs import Pair
from .real_pairs import RealPairs
from .rewordings import hardest_rewordings
from .written_pairs import WrittenPairs

PAIRS_PER_TASK = 2000
LONGEST_FRAMED_CLAIM = 200
KEPT = 0.2


def training_pairs(recipe: PairRecipe, harden: bool = False) -> list[list[Pair]]:
    """Make each epoch's pairs, drawing frames and negatives anew in each."""
    real, written, rng = (
        RealPairs(Corpus.load(), recipe.negatives),
        WrittenPairs(),
        random.Random(recipe.seed),
    )
    claims = [one for one in real.claims.values() if len(one.encode()) < LONGEST_FRAMED_CLAIM]
    epochs = [
        [*real.epoch(rng), *written.epoch(rng, claims, real.labelled)] for _ in range(recipe.epochs)
    ]
    if harden:
        matcher = TrainedMatcher(starting_folder(recipe.start_from, "matcher"))
        reworded = list(hardest_rewordings(real.labelled, matcher, rng))
        epochs = [[*pairs, *reworded] for pairs in epochs]
    return [_favouring(recipe.favour, one, rng) for one in epochs] if recipe.favour else epochs


def _favouring(kinds: Sequence[str], pairs: list[Pair], rng: random.Random) -> list[Pair]:
    """Repeat each kind as often as it is named, and keep a few others, lest they be forgotten."""
    if unknown := set(kinds) - {pair.kind for pair in pairs}:
        raise InputError(f"no pair is of the kind {min(unknown)}; see docs/training.md")
    return [pair for pair in pairs for _ in range(kinds.count(pair.kind) or rng.random() < KEPT)]


def train(job: str, recipe: PairRecipe, epochs: Sequence[list[Pair]], out: Path) -> list[float]:
    """Train a model. It keeps its starting model's thresholds until `train thresholds` is run."""
    start = starting_folder(recipe.start_from, job)
    adapter = AdapterConfig.load(start, job)
    if not recipe.start_from:
        shape = PINNED_REVISIONS.get(recipe.base), recipe.lora_rank, recipe.frozen_layers
        adapter = AdapterConfig(job, recipe.base, *shape, adapter.thresholds)
    vocabulary, rng, batches = load_vocabulary(adapter.pretrained), random.Random(recipe.seed), []
    with ProcessPoolExecutor() as pool:
        for pairs in epochs:
            tasks = (pairs[at : at + PAIRS_PER_TASK] for at in range(0, len(pairs), PAIRS_PER_TASK))
            rows = list(chain.from_iterable(pool.map(partial(encode_rows, adapter), tasks)))
            batches += into_batches(rows, recipe.batch_pieces, rng)
    # Dividing by the mean batch's size makes every pair count the same, whatever its length.
    rows_per_batch = sum(map(len, batches)) / len(batches)

    accelerator = new_accelerator(recipe)
    set_seed(recipe.seed)
    network = load_network(start, job) if recipe.start_from else PairNetwork(adapter)
    # Dropout is slow on a CPU, where a run is too short to need it.
    network.to(accelerator.device).train(accelerator.device.type != "cpu")
    optimizer = torch.optim.AdamW(trained_weights(network).values())

    def loss_on(model: Any, number: int) -> Tensor:
        inputs, targets = send_to_device(collate(batches[number], vocabulary), accelerator.device)
        return pair_loss(model(**inputs), job, **targets) / rows_per_batch

    losses = optimise(
        accelerator, network, optimizer, loss_on, len(batches), recipe, epochs[0], out
    )
    if accelerator.is_main_process:
        save_network(network, adapter, out)
    return losses
