"""Pairs as the tensors that a network learns from, and its loss on them."""

import random
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from claimlight.inference.model import padded_batch
from claimlight.inference.spec import AdapterConfig
from claimlight.inference.vocabulary import Vocabulary, load_vocabulary
from claimlight.matching.message import Message
from claimlight.matching.network import PairLogits
from claimlight.matching.pairs import NO_OFFSET, PAIRINGS, Encoded, encode

from .pairs import SIDES, Pair

UNKNOWN = -1
# Some labels are wrong, and a model that is allowed no doubt cannot be given a threshold.
SMOOTHING = 0.01


class Row(NamedTuple):
    """An encoded pair. A target that is not known is UNKNOWN, or for `sides`, all true."""

    ids: NDArray[np.int32]
    words: NDArray[np.int8]
    about: float
    sides: list[bool]
    more: float


def encode_rows(adapter: AdapterConfig, pairs: Sequence[Pair]) -> list[Row]:
    vocabulary, rows = load_vocabulary(adapter.pretrained), []
    for pair in pairs:
        claim, message = _encoded(vocabulary, pair.claim[:600]), _encoded(vocabulary, pair.message)
        read = PAIRINGS[adapter.job](
            vocabulary, claim, message, pair.focus or (0, len(pair.message))
        )
        starts, ends = read.offsets.T
        making = np.any([(ends > start) & (starts < end) for start, end in pair.spans], axis=0)
        words = np.where((starts != NO_OFFSET) & bool(pair.spans), making, UNKNOWN)
        about = UNKNOWN if pair.about is None else pair.about
        more = UNKNOWN if pair.more is None or not pair.about else pair.more
        sides = [side in (pair.sides or SIDES) for side in SIDES]
        rows.append(Row(read.ids.astype(np.int32), words.astype(np.int8), about, sides, more))
    return rows


def into_batches(rows: list[Row], pieces: int, rng: random.Random) -> list[list[Row]]:
    """Batch rows of about one length, but not so strictly that a batch has one kind only."""
    batches: list[list[Row]] = [[]]
    longest = 0
    for row in sorted(rows, key=lambda row: len(row.ids) * rng.uniform(0.8, 1.2)):
        if (len(batches[-1]) + 1) * max(longest, len(row.ids)) > pieces and batches[-1]:
            batches.append([])
            longest = 0
        batches[-1].append(row)
        longest = max(longest, len(row.ids))
    rng.shuffle(batches)
    return batches


def collate(rows: Sequence[Row], vocabulary: Vocabulary) -> tuple[dict, dict]:
    ids, mask = map(torch.from_numpy, padded_batch(vocabulary, [row.ids.tolist() for row in rows]))
    words = np.full((len(rows), ids.size(1) - 2), UNKNOWN, dtype=np.float32)
    for index, row in enumerate(rows):
        words[index, : len(row.words)] = row.words
    targets = {
        "about": torch.tensor([float(row.about) for row in rows]),
        "sides": torch.tensor([row.sides for row in rows]),
        "more": torch.tensor([float(row.more) for row in rows]),
        "words": torch.from_numpy(words),
    }
    return {"input_ids": ids, "attention_mask": mask}, targets


def pair_loss(
    logits: PairLogits, job: str, about: Tensor, sides: Tensor, more: Tensor, words: Tensor
) -> Tensor:
    """The loss of a batch, summed over its rows."""
    per_word = _where_known(logits.words, words).sum(1) / (words != UNKNOWN).sum(1).clamp(min=1)
    loss = _where_known(logits.about, about) + per_word / 2
    if job == "stance":
        odds = logits.sides.log_softmax(-1)
        loss = loss - odds.masked_fill(~sides, -1e9).logsumexp(-1)
        loss = (
            loss - SMOOTHING * odds.mean(-1) * ~sides.all(-1) + _where_known(logits.more, more) / 2
        )
    return loss.sum()


def _where_known(logits: Tensor, targets: Tensor) -> Tensor:
    smoothed = targets.clamp(SMOOTHING / 2, 1 - SMOOTHING / 2)
    return binary_cross_entropy_with_logits(logits, smoothed, reduction="none") * (
        targets != UNKNOWN
    )


@lru_cache(maxsize=2**16)
def _encoded(vocabulary: Vocabulary, text: str) -> Encoded:
    return encode(vocabulary, Message(text))
