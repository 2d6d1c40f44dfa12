"""A BERT encoder under an attention-pooling head."""

from typing import Any, NamedTuple

from torch import Tensor, nn


class PieceScores(NamedTuple):
    """Three logits for each piece, each (texts, pieces)."""

    attention: Tensor
    evidence: Tensor
    claim: Tensor


class Network(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.head = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, 3))

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> PieceScores:
        """Column 0 is the first piece, not the start token."""
        hidden = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        return PieceScores(*self.head(hidden[:, 1:-1]).float().unbind(-1))


def pool(attention: Tensor, evidence: Tensor, mask: Tensor) -> Tensor:
    """The fake logit of the pieces under `mask`: their attention-weighted sum of evidence."""
    weights = attention.masked_fill(~mask, -1e9).softmax(-1)
    return (weights * evidence).sum(-1)
