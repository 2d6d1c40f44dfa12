"""The loop that every training script runs: seeded, resumable, and the same on any hardware.

On several GPUs, start a script with `accelerate launch -m claimlight train …`.
"""

import random
from collections.abc import Callable, Iterable
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from torch import Tensor
from tqdm import tqdm

from claimlight.inference.torch_loading import best_device

from .checkpoint import options_of, resume, save_checkpoint
from .recipe import Schedule

WARM_UP = 0.05
LARGEST_GRADIENT = 2.0


Row = TypeVar("Row")


def new_accelerator(recipe: Schedule) -> Accelerator:
    """Choose the device and the precision, and join the run's other processes."""
    # The others wait while the first prepares the data, which can take hours.
    patience = InitProcessGroupKwargs(timeout=timedelta(days=1))
    # Accelerate would take any CUDA device, working or not. Other kinds of device are left to it.
    cpu = best_device() == "cpu" and torch.backends.cuda.is_built()
    return Accelerator(cpu=cpu, mixed_precision=recipe.mixed_precision, kwargs_handlers=[patience])


def optimise(
    accelerator: Accelerator,
    network: Any,
    optimizer: Any,
    loss_on: Callable[[Any, int], Tensor],
    batches: int,
    recipe: Schedule,
    data: object,
    out: Path,
) -> list[float]:
    """Train, or go on from the checkpoint in `out`, and return the loss of each step taken.

    `loss_on(model, number)` is the loss on that batch. It must depend on nothing else, so that
    processes can share the batches and a resumed run matches an unbroken one. A checkpoint is
    resumed only with the same `data`.
    """
    out.mkdir(parents=True, exist_ok=True)
    processes, is_main = accelerator.num_processes, accelerator.is_main_process
    options = options_of(recipe, processes, data)
    done = resume(out, options, network, optimizer, accelerator.scaler)
    model, optimizer = accelerator.prepare(network, optimizer)
    steps = min(max(batches // processes, 1), recipe.max_steps or batches)

    losses = []
    progress = tqdm(range(done, steps), "Training", steps, initial=done, disable=not is_main)
    for step in progress:
        number = (step * processes + accelerator.process_index) % batches
        torch.manual_seed(recipe.seed + number)
        loss = loss_on(model, number)
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(model.parameters(), LARGEST_GRADIENT)
        for group in optimizer.param_groups:
            group["lr"] = recipe.learning_rate * _rate((step + 0.5) / steps)
        optimizer.step()
        optimizer.zero_grad()

        losses.append(loss.item())
        progress.set_postfix(loss=f"{sum(losses[-50:]) / len(losses[-50:]):.3f}", refresh=False)
        if is_main and ((step + 1) % recipe.checkpoint_every == 0 or step + 1 == steps):
            save_checkpoint(out, options, step + 1, network, optimizer, accelerator.scaler)

    accelerator.wait_for_everyone()
    # What follows training runs at full precision, as the model is served.
    accelerator.unwrap_model(model, keep_fp32_wrapper=False)
    return losses


def _rate(progress: float) -> float:
    return min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))


def pack_batches(
    shortest_first: Iterable[Row], length: Callable[[Row], int], pieces: int, rng: random.Random
) -> list[list[Row]]:
    """Cut sorted rows into batches of about so many pieces, padding included, and shuffle those."""
    batches: list[list[Row]] = [[]]
    for row in shortest_first:
        if batches[-1] and (len(batches[-1]) + 1) * (length(row) + 8) > pieces:
            batches.append([])
        batches[-1].append(row)
    rng.shuffle(batches)
    return batches
