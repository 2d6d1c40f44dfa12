"""The torch networks of the classifier and of the sign tagger, and their saving and loading."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from claimlight.inference.lora import load_weights, save_weights, with_lora
from claimlight.inference.spec import AdapterConfig
from claimlight.inference.torch_loading import load_encoder
from claimlight.wording.config import ClassifierConfig
from claimlight.wording.ngrams import BUCKETS
from claimlight.wording.tags import TAGS


class PieceScores(NamedTuple):
    """Three logits for each piece, each (texts, pieces)."""

    attention: Tensor
    evidence: Tensor
    claim: Tensor


class ClassifierNetwork(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.head = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, 3))

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> PieceScores:
        """Score each piece. Column 0 is the first piece, not the start token."""
        hidden = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        return PieceScores(*self.head(hidden[:, 1:-1]).float().unbind(-1))


def pool(attention: Tensor, evidence: Tensor, mask: Tensor) -> Tensor:
    """The fake logit of the pieces under `mask`: their attention-weighted sum of evidence."""
    weights = attention.masked_fill(~mask, -1e9).softmax(-1)
    return (weights * evidence).sum(-1)


def build(settings: ClassifierConfig) -> ClassifierNetwork:
    """The pretrained base with a new adapter and head."""
    encoder = load_encoder(settings.pretrained)
    return ClassifierNetwork(with_lora(encoder, settings.lora_rank, settings.frozen_layers)).eval()


def save(
    network: ClassifierNetwork,
    ngrams: NDArray[np.float32],
    settings: ClassifierConfig,
    folder: Path,
) -> None:
    save_weights(network, folder, cues=torch.from_numpy(ngrams))
    settings.save(folder)


def load_trainable(folder: Path) -> ClassifierNetwork:
    return load_weights(build(ClassifierConfig.load(folder)), folder, cues=(BUCKETS,))


def load_network(folder: Path) -> ClassifierNetwork:
    """Load a classifier for serving, with the adapter merged into the base."""
    network = load_trainable(folder)
    network.encoder = network.encoder.merge_and_unload()
    return network


class TaggerNetwork(nn.Module):
    def __init__(self, adapter: AdapterConfig) -> None:
        super().__init__()
        encoder = load_encoder(adapter.pretrained)
        width = encoder.config.hidden_size
        self.encoder = with_lora(encoder, adapter.lora_rank, adapter.frozen_layers)
        self.head = nn.Sequential(
            nn.Linear(width, width), nn.GELU(), nn.Linear(width, 2 + len(TAGS))
        )
        self.eval()

    def forward(self, **inputs: Tensor) -> Tensor:
        """For each piece, the logits of attention, of evidence for a scam, and of each tag."""
        return self.head(self.encoder(**inputs).last_hidden_state[:, 1:-1]).float()


def load_tagger_network(folder: Path) -> TaggerNetwork:
    return load_weights(TaggerNetwork(AdapterConfig.load(folder, "signs")), folder, cues=(BUCKETS,))
