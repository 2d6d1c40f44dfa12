"""Four ways to say which pieces made the classifier's score."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path

import numpy as np
import torch
from captum.attr import IntegratedGradients
from numpy.typing import NDArray
from torch import Tensor

from claimlight.inference.model import padded_batch
from claimlight.inference.networks import build
from claimlight.inference.spec import ModelSpec
from claimlight.inference.torch_loading import best_device
from claimlight.wording.classifier import Classifier, Pieces
from claimlight.wording.networks import pool
from claimlight.wording.ngrams import ngram_buckets, ngram_contributions, ngram_weight
from claimlight.wording.scores import Scores


class Attributions:
    """The attribution methods for one classifier. Integrated gradients take `steps` points."""

    def __init__(self, folder: Path, steps: int) -> None:
        self.classifier, self._steps = Classifier.load(folder), steps
        spec = ModelSpec("classifier", self.classifier.settings.pretrained, folder)
        self._network = build(spec).to(best_device())
        self.methods: dict[str, Callable[[Pieces], Scores]] = {
            "our head": lambda pieces: self.classifier.read_pieces([pieces])[0].suspicion(),
            "attention vote": lambda pieces: self.classifier.read_pieces([pieces])[0].votes,
            "rollout": self.rollout,
            "integrated gradients": self.integrated_gradients,
        }

    @torch.inference_mode()
    def rollout(self, pieces: Pieces) -> Scores:
        """Roll attention out (Abnar and Zuidema, 2020) from the pieces that the head attends to."""
        encoder, head = self._network.model.encoder, self._network.model.head
        read = encoder(inputs_embeds=self._vectors(pieces.ids), output_attentions=True)
        residual = torch.eye(len(pieces) + 2, device=best_device())
        layers = [(layer[0].mean(0) + residual) / 2 for layer in read.attentions]
        flow = reduce(lambda below, layer: layer @ below, layers)[1:-1, 1:-1]
        attention = head(read.last_hidden_state[0, 1:-1])[:, 0]
        pooled = attention.masked_fill(~self._content(pieces), -1e9).softmax(-1)
        return (pooled @ flow).double().cpu().numpy()

    def integrated_gradients(self, pieces: Pieces) -> Scores:
        """Integrate from a text of masks.

        The n-grams are linear, so their part is added exactly.
        """
        content, vectors = self._content(pieces), self._vectors(pieces.ids)

        def logit(inputs: Tensor) -> Tensor:
            hidden = self._network.model.encoder(inputs_embeds=inputs).last_hidden_state
            attention, evidence, _ = self._network.model.head(hidden[:, 1:-1]).float().unbind(-1)
            return pool(attention, evidence, content)

        masks = self._vectors(np.full_like(pieces.ids, self.classifier.model.vocabulary.mask))
        shares = IntegratedGradients(logit).attribute(vectors, masks, n_steps=self._steps)
        pooled, weight = shares[0, 1:-1].sum(-1).double().cpu().numpy(), ngram_weight(len(pieces))
        ngrams = ngram_contributions(ngram_buckets(pieces.ids), self.classifier.ngrams)
        return (1 - weight) * pooled + weight * ngrams

    def _vectors(self, ids: NDArray[np.int64]) -> Tensor:
        framed, _ = padded_batch(self.classifier.model.vocabulary, [ids])
        return self._network.lookup(torch.from_numpy(framed).to(best_device()))

    def _content(self, pieces: Pieces) -> Tensor:
        return torch.from_numpy(pieces.is_content).to(best_device())
