"""A BERT encoder that tags each piece, under an attention-pooling head for a scam."""

from pathlib import Path

from torch import Tensor, nn

from claimlight.classifier.cues import SLOTS
from claimlight.classifier.storage import load_weights, with_lora
from claimlight.matching.adapter import Adapter
from claimlight.signs.tags import TAGS
from claimlight.torch_loading import load_encoder


class TaggerNetwork(nn.Module):
    def __init__(self, adapter: Adapter) -> None:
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


def load_network(folder: Path) -> TaggerNetwork:
    return load_weights(TaggerNetwork(Adapter.load(folder, "signs")), folder, cues=(SLOTS,))
