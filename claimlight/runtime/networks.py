"""What each model computes. Both runtimes run these, so they cannot drift apart.

A network takes the pieces' vectors, (rows, pieces, width), and an attention mask, (rows, pieces).
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM, AutoModelForSequenceClassification

from claimlight.classifier.storage import load_network
from claimlight.matching import network as pair_network
from claimlight.runtime.blueprint import MOST_CANDIDATES, Blueprint
from claimlight.runtime.deberta import precompute_positions
from claimlight.runtime.vote import attention_votes
from claimlight.signs import network as sign_network
from claimlight.torch_loading import load_encoder, load_model


class Served(nn.Module):
    def __init__(self, model: Any, lookup: nn.Embedding | None = None) -> None:
        super().__init__()
        self.model = model
        self.lookup = lookup or model.get_input_embeddings()
        self.eval()


class PieceScorer(Served):
    """For each piece: attention, evidence and claim logits, and its share of the attention vote."""

    def __init__(self, network: Any) -> None:
        super().__init__(network, network.encoder.get_input_embeddings())

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        read = self.model.encoder(
            inputs_embeds=vectors, attention_mask=mask, output_attentions=True
        )
        scores = self.model.head(read.last_hidden_state[:, 1:-1])
        return torch.cat([scores, attention_votes(read.attentions, mask).unsqueeze(-1)], -1)


class SignScorer(Served):
    def __init__(self, network: sign_network.TaggerNetwork) -> None:
        network.encoder = network.encoder.merge_and_unload()
        super().__init__(network, network.encoder.get_input_embeddings())

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return self.model(inputs_embeds=vectors, attention_mask=mask)


class MeanVector(Served):
    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        hidden = self.model(inputs_embeds=vectors, attention_mask=mask).last_hidden_state
        return nn.functional.normalize((hidden * mask.unsqueeze(-1)).sum(1))


class Inferrer(Served):
    """The probabilities of entailment and of contradiction."""

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        labels = self.model.config.label2id
        logits = self.model(inputs_embeds=vectors, attention_mask=mask).logits
        return logits.softmax(-1)[:, [labels["entailment"], labels["contradiction"]]]


class PairScorer(Served):
    def __init__(self, network: pair_network.PairNetwork) -> None:
        network.model = network.model.merge_and_unload()
        super().__init__(network, network.model.get_input_embeddings())


class MatchScorer(PairScorer):
    """For each piece, the probabilities that the pair matches and that it makes the claim."""

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        logits = self.model(inputs_embeds=vectors, attention_mask=mask)
        return torch.stack(
            [logits.about[:, None].expand_as(logits.words), logits.words], -1
        ).sigmoid()


class StanceScorer(PairScorer):
    """The four probabilities of a Stance."""

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        about, sides, more, _ = self.model(inputs_embeds=vectors, attention_mask=mask)
        columns = about[:, None].sigmoid(), sides.softmax(-1)[:, :2], more[:, None].sigmoid()
        return torch.cat(columns, -1)


class Predictor(Served):
    """For each piece, the ids of the likeliest pieces in its place."""

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        logits = self.model(inputs_embeds=vectors, attention_mask=mask).logits[:, 1:-1]
        return logits.topk(min(MOST_CANDIDATES, self.lookup.num_embeddings)).indices.float()


def build(blueprint: Blueprint) -> Served:
    base = blueprint.base
    network: Served
    if blueprint.adapter and blueprint.job in {"matcher", "stance"}:
        scorer = MatchScorer if blueprint.job == "matcher" else StanceScorer
        network = scorer(pair_network.load_network(blueprint.adapter, blueprint.job))
    elif blueprint.adapter and blueprint.job == "signs":
        network = SignScorer(sign_network.load_network(blueprint.adapter))
    elif blueprint.adapter:
        network = PieceScorer(load_network(blueprint.adapter))
    elif blueprint.job == "embedder":
        network = MeanVector(load_encoder(base))
    elif blueprint.job == "entailment":
        model = load_model(AutoModelForSequenceClassification, base, dtype=torch.float32)
        precompute_positions(model.deberta.encoder)
        network = Inferrer(model)
    else:
        options = {"dtype": torch.float32, "attn_implementation": "eager"}
        network = Predictor(load_model(AutoModelForMaskedLM, base, whole=True, **options))
    return network.requires_grad_(False)
