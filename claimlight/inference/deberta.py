"""Make DeBERTa's attention to relative positions cheap for short texts.

As published, every layer projects all 512 positions on every call, which for two sentences is
most of the work. Here they are projected once, and a call uses only those that its length needs.
"""

from typing import Any

import torch
from torch import Tensor, nn


@torch.no_grad()
def precompute_positions(encoder: Any) -> None:
    table = encoder.get_rel_embedding()
    for layer in encoder.layer:
        attention = layer.attention.self
        attention.position_bias = _PositionBias(attention, table)
        attention.disentangled_attention_bias = attention.position_bias.forward


class _PositionBias(nn.Module):
    keys: Tensor
    queries: Tensor

    def __init__(self, attention: Any, positions: Tensor) -> None:
        super().__init__()
        self.heads, self.width = attention.num_attention_heads, attention.attention_head_size
        self.positions = len(positions)
        for name, project in [("keys", attention.key_proj), ("queries", attention.query_proj)]:
            by_head = project(positions).view(-1, self.heads, self.width).permute(1, 2, 0)
            self.register_buffer(name, by_head.contiguous() / (3 * self.width) ** 0.5)

    def forward(self, query: Tensor, key: Tensor, distances: Tensor, *unused: Any) -> Tensor:
        """Return the square bias for a `query` and a `key` of (rows × heads, pieces, width)."""
        columns = (distances + self.positions // 2).clamp(0, self.positions - 1)
        first, last, pieces = columns.min(), columns.max(), query.size(1)
        columns = (columns - first).expand(query.size(0), pieces, pieces)

        def against(content: Tensor, table: Tensor) -> Tensor:
            by_head = content.view(-1, self.heads, pieces, self.width)
            return (by_head @ table[:, :, first : last + 1]).flatten(0, 1)

        to_position = against(query, self.keys).gather(-1, columns)
        from_position = against(key, self.queries).gather(-1, columns.transpose(1, 2))
        return to_position + from_position.transpose(1, 2)
