"""The network of the matcher and of the stance model: a pretrained pair classifier, adapted.

Each keeps its pretrained head, so that training starts from relevance or from entailment.
"""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from claimlight.errors import InputError
from claimlight.inference.deberta import precompute_positions
from claimlight.inference.lora import load_weights, save_weights, with_lora
from claimlight.inference.spec import AdapterConfig
from claimlight.inference.torch_loading import load_model

_INFERENCES = "entailment", "contradiction", "neutral"


class PairLogits(NamedTuple):
    """`about` and `more` are (rows,), `sides` (rows, 3) and `words` (rows, pieces).

    The sides are: passes the claim on, refutes it, unclear.
    """

    about: Tensor
    sides: Tensor
    more: Tensor
    words: Tensor


class PairNetwork(nn.Module):
    def __init__(self, adapter: AdapterConfig) -> None:
        super().__init__()
        base = load_model(
            AutoModelForSequenceClassification,
            adapter.pretrained,
            whole=True,
            attn_implementation="eager",
        )
        self._inferences = [base.config.label2id.get(name) for name in _INFERENCES]
        if None in self._inferences and (adapter.job == "stance" or base.config.num_labels > 1):
            raise InputError(f"{adapter.base} is not the kind of model that a {adapter.job} needs")
        if hasattr(base, "deberta"):
            precompute_positions(base.deberta.encoder)
        self.model = with_lora(base, adapter.lora_rank, adapter.frozen_layers)
        base.classifier.requires_grad_(True)
        self.head = nn.Linear(base.config.hidden_size, 5)
        self.eval()

    def forward(self, **inputs: Any) -> PairLogits:
        read = self.model(**inputs, output_hidden_states=True)
        logits, added = read.logits.float(), self.head(read.hidden_states[-1]).float()
        sides, more, words = added[:, 0, :3], added[:, 0, 3], added[:, 1:-1, 4]
        if None in self._inferences:
            return PairLogits(logits[:, 0], sides, more, words)
        entails, contradicts, neutral = (logits[:, column] for column in self._inferences)
        sides = sides + torch.stack([entails, contradicts, torch.zeros_like(neutral)], -1)
        return PairLogits(sides.logsumexp(-1) - neutral, sides, more, words)


def save_network(network: PairNetwork, adapter: AdapterConfig, folder: Path) -> None:
    save_weights(network, folder)
    adapter.save(folder)


def load_network(folder: Path, job: str) -> PairNetwork:
    return load_weights(PairNetwork(AdapterConfig.load(folder, job)), folder)
