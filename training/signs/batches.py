"""The sign tagger's batches and loss: draw messages, vary their surface, and tag their pieces."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from claimlight.inference.model import Ids, padded_batch
from claimlight.inference.vocabulary import Vocabulary
from claimlight.matching.pairs import Encoded
from claimlight.wording.networks import pool
from claimlight.wording.tagger import pieces_of
from claimlight.wording.tags import TAGS

from ..loop import pack_batches
from .examples import SignExample

# The share of a source's messages with no sign that an epoch draws. Each teaches little.
PLAIN_DRAWN = {"chat": 0.03, "statement": 0.2, "cofacts": 0.4, "clan": 0.35, "weibo21": 0.3}
LONGEST = 256
MASK_RATE, CHAT_RATE = 0.07, 0.1
# Written hosts end in `.example`, which no real one does. These are as long, so offsets hold.
ENDINGS = (".com/a1x", ".com/ord", ".co.uk/p", ".com.tw/", ".cn/k8Zq", ".net/r7s", ".example")
PADDING = -100
SIGN_WEIGHT, SCAM_WEIGHT, LABEL_SMOOTHING = 1.5, 8.0, 0.02


@dataclass(frozen=True)
class Row:
    ids: Ids
    tags: Ids
    is_scam: bool

    def __len__(self) -> int:
        return len(self.ids)


def epoch_batches(
    examples: Sequence[SignExample], vocabulary: Vocabulary, batch_pieces: int, rng: random.Random
) -> list[list[Row]]:
    drawn = [
        one
        for one in examples
        if one.signs or one.is_scam or rng.random() < PLAIN_DRAWN.get(one.source, 1)
    ]
    chat = [_row(one, vocabulary, rng) for one in drawn if one.source == "chat"]
    rows = [_beside_chat(_row(one, vocabulary, rng), chat, rng) for one in drawn]
    in_order = sorted(filter(len, rows), key=lambda row: (len(row), rng.random()))
    return pack_batches(in_order, len, batch_pieces, rng)


def collate(
    rows: Sequence[Row], vocabulary: Vocabulary
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    input_ids, mask = map(torch.from_numpy, padded_batch(vocabulary, [row.ids for row in rows]))
    tags = [torch.from_numpy(row.tags) for row in rows]
    return {"input_ids": input_ids, "attention_mask": mask}, {
        "tags": pad_sequence(tags, batch_first=True, padding_value=PADDING),
        "is_scam": torch.tensor([float(row.is_scam) for row in rows]),
    }


def tagger_loss(logits: Tensor, tags: Tensor, is_scam: Tensor) -> Tensor:
    """The loss on tags and on scams, summed over the batch."""
    weights = logits.new_tensor([SIGN_WEIGHT if tag else 1 for tag in TAGS])
    tagging = cross_entropy(logits[..., 2:].transpose(1, 2), tags, weights, reduction="sum")
    scam = pool(logits[..., 0], logits[..., 1], tags != PADDING)
    target = is_scam * (1 - 2 * LABEL_SMOOTHING) + LABEL_SMOOTHING
    return tagging + SCAM_WEIGHT * binary_cross_entropy_with_logits(scam, target, reduction="sum")


def varied_pieces(example: SignExample, vocabulary: Vocabulary, rng: random.Random) -> Encoded:
    return pieces_of(vocabulary, example.text.replace(".example", rng.choice(ENDINGS)))


def _row(example: SignExample, vocabulary: Vocabulary, rng: random.Random) -> Row:
    pieces = varied_pieces(example, vocabulary, rng)[:LONGEST]
    ids, tags = pieces.ids.copy(), np.zeros(len(pieces), dtype=np.int64)
    starts, ends = pieces.offsets.T
    for sign in example.signs:
        tags[(starts < sign.end) & (ends > sign.start)] = TAGS.index(sign.kind)
    if len(ids) > 10:
        ids[[rng.random() < MASK_RATE for _ in ids]] = vocabulary.mask
    return Row(ids, tags, example.is_scam)


def _beside_chat(row: Row, chat: Sequence[Row], rng: random.Random) -> Row:
    if not chat or rng.random() >= CHAT_RATE:
        return row
    both = rng.sample([row, rng.choice(chat)], 2)
    ids, tags = zip(*((one.ids, one.tags) for one in both), strict=True)
    return Row(np.concatenate(ids), np.concatenate(tags), row.is_scam)
