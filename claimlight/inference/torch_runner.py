"""Run a network in torch, at full precision: on a GPU, and as the measure of an export."""

import numpy as np
import torch
from numpy.typing import NDArray

from claimlight.inference.networks import ServedNetwork
from claimlight.inference.torch_loading import best_device


class TorchRunner:
    def __init__(self, network: ServedNetwork) -> None:
        self._device = best_device()
        self._network = network.to(self._device)

    @torch.inference_mode()
    def __call__(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> NDArray[np.float32]:
        vectors = self._network.lookup(torch.from_numpy(ids).to(self._device))
        return self._network(vectors, torch.from_numpy(mask).to(self._device)).cpu().numpy()
