"""The attention vote: a baseline highlight that works on any BERT."""

from collections.abc import Sequence

import torch
from torch import Tensor

from claimlight.errors import ClaimlightError


def attention_votes(layers: Sequence[Tensor] | None, mask: Tensor) -> Tensor:
    """Each token votes for the one that it attends to most, over all layers and heads.

    Returns each piece's share of the votes, as (texts, pieces). The start and end tokens cannot
    be voted for, as they would take nearly every vote.
    """
    if not layers or layers[0] is None:
        raise ClaimlightError("the model returns no attentions; load it with eager attention")
    is_piece = mask[:, None, 2:]
    attention = torch.stack([layer.sum(1) for layer in layers]).sum(0)[:, :, 1:-1] * is_piece
    places = torch.arange(attention.size(-1), device=mask.device)
    votes = ((attention.argmax(-1, keepdim=True) == places).float() * mask[:, :, None]).sum(1)
    return votes / votes.sum(-1, keepdim=True)
