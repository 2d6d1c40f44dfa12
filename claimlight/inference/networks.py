"""Every model that is served: what it computes, and how its export is checked.

Both runtimes run these, so they cannot drift apart. To add a model, add its class to `NETWORKS`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, cast

import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM, AutoModelForSequenceClassification

from claimlight.errors import ClaimlightError
from claimlight.inference import parity as checks
from claimlight.inference.deberta import precompute_positions
from claimlight.inference.parity import Parity
from claimlight.inference.spec import MOST_CANDIDATES, ModelSpec
from claimlight.inference.torch_loading import load_encoder, load_model
from claimlight.matching import network as pair_network
from claimlight.matching.pairs import matcher_pair, stance_pair
from claimlight.wording.networks import load_network, load_tagger_network


class ServedNetwork(nn.Module):
    """The base of every served model.

    Takes the pieces' vectors, (rows, pieces, width), and an attention mask, (rows, pieces).
    """

    parity: ClassVar[Parity]

    def __init__(self, model: Any, lookup: nn.Embedding | None = None) -> None:
        super().__init__()
        self.model = model
        self.lookup = lookup or model.get_input_embeddings()
        self.eval()

    @classmethod
    def load(cls, spec: ModelSpec) -> "ServedNetwork":
        raise NotImplementedError


class PieceScorer(ServedNetwork):
    """For each piece: attention, evidence and claim logits, and its share of the attention vote."""

    parity = Parity(checks.statements, checks.in_pooled_probability, 0.01)

    def __init__(self, network: Any) -> None:
        super().__init__(network, network.encoder.get_input_embeddings())

    @classmethod
    def load(cls, spec: ModelSpec) -> ServedNetwork:
        return cls(load_network(cast(Path, spec.adapter)))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        read = self.model.encoder(
            inputs_embeds=vectors, attention_mask=mask, output_attentions=True
        )
        scores = self.model.head(read.last_hidden_state[:, 1:-1])
        return torch.cat([scores, attention_votes(read.attentions, mask).unsqueeze(-1)], -1)


class SignScorer(ServedNetwork):
    """For each piece, the logits of attention, of evidence for a scam, and of each tag."""

    parity = Parity(checks.signed_messages, checks.in_scam_and_tags, 0.04)

    def __init__(self, network: Any) -> None:
        network.encoder = network.encoder.merge_and_unload()
        super().__init__(network, network.encoder.get_input_embeddings())

    @classmethod
    def load(cls, spec: ModelSpec) -> ServedNetwork:
        return cls(load_tagger_network(cast(Path, spec.adapter)))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return self.model(inputs_embeds=vectors, attention_mask=mask)


class MeanVector(ServedNetwork):
    """A text's unit vector."""

    parity = Parity(checks.statements, lambda expected, actual: 1 - expected @ actual, 0.003)

    @classmethod
    def load(cls, spec: ModelSpec) -> ServedNetwork:
        return cls(load_encoder(spec.base))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        hidden = self.model(inputs_embeds=vectors, attention_mask=mask).last_hidden_state
        return nn.functional.normalize((hidden * mask.unsqueeze(-1)).sum(1))


class EntailmentScorer(ServedNetwork):
    """The probabilities of entailment and of contradiction."""

    parity = Parity(checks.statement_pairs, lambda one, other: abs(one - other).max(), 0.025)

    @classmethod
    def load(cls, spec: ModelSpec) -> ServedNetwork:
        model = load_model(AutoModelForSequenceClassification, spec.base)
        precompute_positions(model.deberta.encoder)
        return cls(model)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        labels = self.model.config.label2id
        logits = self.model(inputs_embeds=vectors, attention_mask=mask).logits
        return logits.softmax(-1)[:, [labels["entailment"], labels["contradiction"]]]


class PairScorer(ServedNetwork):
    def __init__(self, network: pair_network.PairNetwork) -> None:
        network.model = network.model.merge_and_unload()
        super().__init__(network, network.model.get_input_embeddings())

    @classmethod
    def load(cls, spec: ModelSpec) -> ServedNetwork:
        return cls(pair_network.load_network(cast(Path, spec.adapter), spec.job))


class MatchScorer(PairScorer):
    """For each piece, the probabilities that the pair matches and that it makes the claim."""

    parity = Parity(checks.borderline_pairs(matcher_pair), checks.in_first_decision, 0.02)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        logits = self.model(inputs_embeds=vectors, attention_mask=mask)
        return torch.stack(
            [logits.about[:, None].expand_as(logits.words), logits.words], -1
        ).sigmoid()


class StanceScorer(PairScorer):
    """The four probabilities of a Stance."""

    parity = Parity(checks.borderline_pairs(stance_pair), checks.in_decisions, 0.02)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        about, sides, more, _ = self.model(inputs_embeds=vectors, attention_mask=mask)
        columns = about[:, None].sigmoid(), sides.softmax(-1)[:, :2], more[:, None].sigmoid()
        return torch.cat(columns, -1)


class PiecePredictor(ServedNetwork):
    """For each piece, the ids of the likeliest pieces in its place."""

    parity = Parity(checks.statements, checks.in_top_twelve, 0.15)

    @classmethod
    def load(cls, spec: ModelSpec) -> ServedNetwork:
        return cls(
            load_model(AutoModelForMaskedLM, spec.base, whole=True, attn_implementation="eager")
        )

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        logits = self.model(inputs_embeds=vectors, attention_mask=mask).logits[:, 1:-1]
        return logits.topk(min(MOST_CANDIDATES, self.lookup.num_embeddings)).indices.float()


NETWORKS: dict[str, type[ServedNetwork]] = {
    "classifier": PieceScorer,
    "signs": SignScorer,
    "embedder": MeanVector,
    "entailment": EntailmentScorer,
    "matcher": MatchScorer,
    "stance": StanceScorer,
    "generator": PiecePredictor,
}


def build(spec: ModelSpec) -> ServedNetwork:
    return NETWORKS[spec.job].load(spec).requires_grad_(False)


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
