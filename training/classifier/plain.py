"""Fine-tune a BERT under its ordinary head, on text as it is: `train classifier --head plain`."""

import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import set_seed
from torch import Tensor
from transformers import AutoModelForSequenceClassification

from claimlight.inference.torch_loading import load_model, load_tokenizer

from ..checkpoint import save_standard_folder
from ..evaluation.attack_sets import Labelled
from ..loop import new_accelerator, optimise
from ..recipe import PlainRecipe, pinned


def train_plain(recipe: PlainRecipe, examples: Sequence[Labelled], out: Path) -> list[float]:
    accelerator = new_accelerator(recipe)
    set_seed(recipe.seed)
    base = pinned(recipe.base)
    labels = sorted({label for _, label in examples})
    size: dict[str, Any] = {"num_hidden_layers": recipe.layers} if recipe.layers else {}
    tokenizer = load_tokenizer(base)
    # It stays in eval mode: dropout is slow on a CPU, and gains little in so few epochs.
    network = load_model(
        AutoModelForSequenceClassification, base, id2label=dict(enumerate(labels)), **size
    ).to(accelerator.device)
    for name, weight in network.named_parameters():
        weight.requires_grad = not _is_frozen(name, recipe.frozen_layers)
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, fused=True)

    pieces = tokenizer([text for text, _ in examples], verbose=False)["input_ids"]
    rows = [
        {"input_ids": [*ids[:-1][: recipe.longest - 1], ids[-1]], "labels": labels.index(label)}
        for ids, (_, label) in zip(pieces, examples, strict=True)
    ]
    rng = random.Random(recipe.seed)
    batches = [one for _ in range(recipe.epochs) for one in _epoch(rows, recipe.batch_pieces, rng)]

    def loss_on(model: Any, number: int) -> Tensor:
        batch = tokenizer.pad(batches[number], return_tensors="pt").to(accelerator.device)
        return model(**batch).loss

    losses = optimise(accelerator, network, optimizer, loss_on, len(batches), recipe, examples, out)
    if accelerator.is_main_process:
        save_standard_folder(network, tokenizer, recipe.longest, out)
    accelerator.wait_for_everyone()
    return losses


def _is_frozen(name: str, frozen_layers: int) -> bool:
    layer = re.search(r"\.(\d+)\.", name)
    # Updating the whole vocabulary at every step would take longer than a small model's step.
    return "embeddings" in name or bool(layer and int(layer[1]) < frozen_layers)


def _epoch(rows: list[dict], batch_pieces: int, rng: random.Random) -> list[list[dict]]:
    """Make batches of roughly like length. Exactly like would often mean of one label."""
    batches: list[list[dict]] = [[]]
    for row in sorted(rows, key=lambda row: len(row["input_ids"]) * rng.uniform(1, 1.25)):
        if sum(len(one["input_ids"]) for one in batches[-1]) >= batch_pieces:
            batches.append([])
        batches[-1].append(row)
    rng.shuffle(batches)
    return batches
