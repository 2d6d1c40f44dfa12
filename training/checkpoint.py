"""Save a run's progress, so that it can go on after being stopped, and save a finished model."""

import json
from collections import defaultdict
from copy import copy
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch.amp import GradScaler

from claimlight.errors import InputError
from claimlight.inference.hub import FOLDER_FORMAT, FOLDER_FORMAT_KEY
from claimlight.inference.lora import trained_weights
from claimlight.inference.spec import digest
from claimlight.paths import replacing

from .recipe import Schedule

CHECKPOINT_FILE = "checkpoint.safetensors"
FIRST_FORMAT_FILE = "checkpoint.pt"

Options = dict[str, Any]


def save_checkpoint(
    folder: Path,
    options: Options,
    step: int,
    network: Any,
    optimizer: Any,
    scaler: GradScaler | None,
) -> None:
    tensors = {f"weights/{name}": one.detach() for name, one in trained_weights(network).items()}
    saved = optimizer.state_dict()
    for number, moments in saved["state"].items():
        tensors |= {f"{number}/{name}": torch.as_tensor(one) for name, one in moments.items()}
    run = {"recipe": options, "step": step, "groups": saved["param_groups"]}
    if scaler:
        run["scaler"] = scaler.state_dict()
    with replacing(folder / CHECKPOINT_FILE) as partial:
        save_file(tensors, partial, metadata={"run": json.dumps(run)})
    (folder / FIRST_FORMAT_FILE).unlink(missing_ok=True)


def resume(
    folder: Path, options: Options, network: Any, optimizer: Any, scaler: GradScaler | None = None
) -> int:
    """Restore the folder's checkpoint, if it has one, and return the number of steps done."""
    if (folder / CHECKPOINT_FILE).exists():
        saved = _read(folder / CHECKPOINT_FILE)
    elif (folder / FIRST_FORMAT_FILE).exists():
        saved = torch.load(folder / FIRST_FORMAT_FILE, map_location="cpu", weights_only=True)
    else:
        return 0
    if changed := [name for name, value in saved["recipe"].items() if options.get(name) != value]:
        raise InputError(
            f"{folder} holds a run with another {', '.join(changed)}; "
            "repeat its options or choose another --out"
        )
    network.load_state_dict(saved["weights"], strict=False)
    optimizer.load_state_dict(saved["optimizer"])
    # Only an fp16 run on a GPU has a scaler, and older checkpoints did not keep it.
    if scaler and saved.get("scaler"):
        scaler.load_state_dict(saved["scaler"])
    return saved["step"]


def _read(path: Path) -> dict[str, Any]:
    groups: dict[str, dict[str, Any]] = defaultdict(dict)
    with safe_open(path, "pt") as file:
        for key in file.offset_keys():
            group, name = key.split("/", 1)
            groups[group][name] = file.get_tensor(key)
        run = json.loads(file.metadata()["run"])
    weights = groups.pop("weights")
    state = {int(number): moments for number, moments in groups.items()}
    return run | {"weights": weights, "optimizer": {"state": state, "param_groups": run["groups"]}}


def options_of(recipe: Schedule, processes: int, data: object) -> Options:
    """Collect all that decides which batch a step takes, in the form that it has once saved."""
    options = asdict(recipe) | {"number of processes": processes, "set of data": digest(data)}
    return json.loads(json.dumps(options))


def save_standard_folder(model: Any, tokenizer: Any, longest: int, out: Path) -> None:
    """Save in Hugging Face's format. `longest` is the most pieces that it was trained to read."""
    limited = copy(tokenizer)
    limited.model_max_length = longest
    limited.save_pretrained(out)
    setattr(model.config, FOLDER_FORMAT_KEY, FOLDER_FORMAT)
    model.save_pretrained(out)
