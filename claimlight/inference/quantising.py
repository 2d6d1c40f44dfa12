"""Rewrite a network's linear layers to multiply in 8 bits once it is exported to ONNX.

ONNX Runtime's own quantiser takes one scale for a whole batch. That costs these models much of
their accuracy, and makes a text's score depend on the texts beside it. Here each piece has its own.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

# Without VNNI, an x86 processor adds two products in 16 bits, which full-range weights overflow.
# Every processor gets the same 7-bit weights, so that a verdict does not depend on which it is.
LARGEST_WEIGHT = 63


def quantise(network: nn.Module, samples: Sequence[tuple[Tensor, ...]]) -> None:
    """Change the network in place. `samples` are typical inputs."""
    layers = {name: one for name, one in network.named_modules() if isinstance(one, nn.Linear)}
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)
    for layer in layers.values():
        layer.register_forward_pre_hook(
            lambda one, given: seen[one].append(given[0].flatten(0, -2))
        )
    for sample in samples:
        network(*sample)
    for name, layer in layers.items():
        # The few outputs of a last layer cost nothing, and decide everything.
        if layer in seen and layer.out_features >= 64:
            network.set_submodule(name, _IntegerLinear(layer, torch.cat(seen.pop(layer))))


class _IntegerLinear(nn.Module):
    def __init__(self, layer: nn.Linear, typical: Tensor) -> None:
        super().__init__()
        # A few input features dwarf the rest, so half their spread moves into the weights
        # (Xiao et al., 2023, SmoothQuant), and every feature's mean into the bias.
        self.mean = typical.mean(0)
        self.smoothing = (typical - self.mean).abs().amax(0).clamp(min=0.5).rsqrt()
        weight = (layer.weight / self.smoothing).T
        self.scales = weight.abs().amax(0).clamp(min=1e-8) / LARGEST_WEIGHT
        self.integers = (weight / self.scales).round().to(torch.int8).contiguous()
        self.bias = nn.functional.linear(self.mean, layer.weight, layer.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        smooth = (inputs - self.mean) * self.smoothing
        step = smooth.abs().amax(-1, keepdim=True) / 127 + 1e-8
        return _IntegerProduct.apply(smooth / step, self.integers, self.scales) * step + self.bias


class _IntegerProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, integers: Tensor, scales: Tensor) -> Tensor:
        return inputs.round() @ integers.float() * scales

    @staticmethod
    def symbolic(graph: Any, inputs: Any, integers: Any, scales: Any) -> Any:
        one = graph.op("Constant", value_t=torch.tensor(1.0))
        zero_point = graph.op("Constant", value_t=torch.tensor(128, dtype=torch.uint8))
        rounded = graph.op("QuantizeLinear", inputs, one, zero_point)
        product = "com.microsoft::MatMulIntegerToFloat"
        outputs = graph.op(product, rounded, integers, one, scales, zero_point)
        return outputs.setType(inputs.type().with_sizes([None] * inputs.type().dim()))
