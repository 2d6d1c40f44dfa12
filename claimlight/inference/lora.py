"""Add a LoRA adapter to a model, and save and load only the weights that training changes."""

import re
from pathlib import Path
from typing import Any, TypeVar

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save_file
from torch import Tensor

from claimlight.errors import ClaimlightError
from claimlight.inference.spec import WEIGHTS_FILE
from claimlight.paths import replacing

AnyNetwork = TypeVar("AnyNetwork", bound=torch.nn.Module)


def with_lora(model: Any, rank: int, frozen_layers: int = 0) -> Any:
    targets = _linear_layers(model, first_layer=frozen_layers)
    return get_peft_model(model, LoraConfig(r=rank, lora_alpha=rank, target_modules=targets))


def trained_weights(network: Any) -> dict[str, Tensor]:
    return {name: weight for name, weight in network.named_parameters() if weight.requires_grad}


def save_weights(network: Any, folder: Path, **others: Tensor) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    weights = trained_weights(network) | others
    with replacing(folder / WEIGHTS_FILE) as partial:
        save_file({name: weights[name].detach().half() for name in weights}, partial)


def load_weights(network: AnyNetwork, folder: Path, **other_shapes: tuple[int, ...]) -> AnyNetwork:
    weights = load_file(folder / WEIGHTS_FILE)
    if weight_shapes(weights) != weight_shapes(trained_weights(network)) | other_shapes:
        raise ClaimlightError(f"{folder / WEIGHTS_FILE} has missing or misshapen weights")
    network.load_state_dict(weights, strict=False)
    return network


def weight_shapes(weights: dict[str, Tensor]) -> dict[str, tuple[int, ...]]:
    return {name: tuple(weight.shape) for name, weight in weights.items()}


def _linear_layers(encoder: Any, first_layer: int) -> list[str]:
    return [
        name
        for name, module in encoder.named_modules()
        if isinstance(module, torch.nn.Linear)
        and (layer := re.search(r"\.(\d+)\.", name))
        and int(layer[1]) >= first_layer
    ]
