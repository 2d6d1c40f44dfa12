"""The classifier's batches and loss: mix sources, vary the surface, join texts into messages."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import regex
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from claimlight.inference.model import padded_batch
from claimlight.inference.vocabulary import Vocabulary
from claimlight.text.cleaning import clean
from claimlight.text.scripts import simplified, traditional
from claimlight.wording.classifier import Pieces, cut
from claimlight.wording.networks import PieceScores, pool

from ..data.examples import Example, Label
from ..loop import pack_batches

# Texts drawn from a source in each epoch; other sources are taken whole, once.
DRAWS = {
    "coaid": 1800,
    "liar": 700,
    "thucnews": 700,
    "clinc150": 900,
    "sms_spam": 1300,
    "smp2017": 700,
    "ewect": 500,
}
REPEATS = {"written": 2, "cofacts": 2}
PARTS_PER_MESSAGE = (1, 1, 1, 2, 3, 3)
HASHTAG_RATE = 0.2
UNPUNCTUATED_RATE = 0.2
TRADITIONAL_RATE = 0.35
MASK_RATE = 0.06

_HASHTAGS = {"en": regex.compile(r"#(\w{2,30})"), "zh": regex.compile(r"#([^#\s]{2,10})#")}
_PUNCTUATION = regex.compile(r"[.!?:;\"“”。、…]+(?!\d)")


PIECE_WEIGHT = 0.2
FOCUS_WEIGHT = 0.7
CLAIM_WEIGHT = 0.5
LABEL_SMOOTHING = 0.02


@dataclass(frozen=True)
class Part:
    pieces: Pieces
    label: Label


Message = list[Part]


def epoch_batches(
    examples: Sequence[Example],
    vocabulary: Vocabulary,
    window: int,
    batch_pieces: int,
    rng: random.Random,
) -> list[list[Message]]:
    """One epoch, as shuffled batches of messages of like length."""
    drawn = list(_draw(examples, rng))
    messages: list[Message] = []
    for language, pattern in _HASHTAGS.items():
        own = [example for example in drawn if example.language == language]
        hashtags = [tag for example in own for tag in pattern.findall(example.text)]
        rng.shuffle(own)
        while own:
            group = [own.pop() for _ in range(min(rng.choice(PARTS_PER_MESSAGE), len(own)))]
            parts = [Part(cut(vocabulary, _vary(e.text, hashtags, rng)), e.label) for e in group]
            parts = [_shorten(part, window // len(parts), vocabulary, rng) for part in parts]
            if message := [part for part in parts if part.pieces.is_content.any()]:
                messages.append(message)
    return pack_batches(sorted(messages, key=_length), _length, batch_pieces, rng)


def collate(
    messages: list[Message], vocabulary: Vocabulary
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """The network's inputs, and its targets.

    `content` is (messages, parts, pieces) and marks each part's content pieces; `is_fake`,
    `is_claim` and `claim_known` are (messages, parts).
    """
    shape = len(messages), max(map(len, messages))
    content = torch.zeros(*shape, max(map(_length, messages)), dtype=torch.bool)
    labels = np.full(shape, "", dtype=object)
    for row, message in enumerate(messages):
        start = 0
        for column, part in enumerate(message):
            end = start + len(part.pieces)
            content[row, column, start:end] = torch.from_numpy(part.pieces.is_content)
            labels[row, column] = part.label
            start = end
    ids = [np.concatenate([part.pieces.ids for part in message]) for message in messages]
    input_ids, mask = map(torch.from_numpy, padded_batch(vocabulary, ids))
    return {"input_ids": input_ids, "attention_mask": mask}, {
        "content": content,
        "is_fake": torch.from_numpy(labels == "fake"),
        "is_claim": torch.from_numpy(np.isin(labels, ["fake", "real"])),
        "claim_known": torch.from_numpy(np.isin(labels, ["fake", "real", "no_claim"])),
    }


def _draw(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    by_source = defaultdict(list)
    for example in examples:
        by_source[example.source].append(example)
    for source, own in by_source.items():
        if source in REPEATS:
            yield from own * REPEATS[source]
        else:
            yield from rng.sample(own, min(len(own), DRAWS.get(source, len(own))))


def _vary(text: str, hashtags: list[str], rng: random.Random) -> str:
    """Change what should not matter. Hashtags come from any post, so they predict nothing."""
    if rng.random() < 0.5:
        text = text.replace("#", " ")
    text = traditional(text) if rng.random() < TRADITIONAL_RATE else simplified(text)
    if hashtags and rng.random() < HASHTAG_RATE:
        text += " " + rng.choice(hashtags)
    cleaned = clean(text).text
    if rng.random() < UNPUNCTUATED_RATE:
        return " ".join(_PUNCTUATION.sub(" ", cleaned).split())
    return cleaned if regex.search(r"[.!?。]$", cleaned) else cleaned + _full_stop(cleaned, rng)


def _full_stop(text: str, rng: random.Random) -> str:
    """Pick a full stop or none at random: headlines have none, but a reader's sentence may."""
    return rng.choice(["", "。" if regex.search(r"\p{Han}", text) else "."])


def _shorten(part: Part, limit: int, vocabulary: Vocabulary, rng: random.Random) -> Part:
    """Cut to `limit` pieces and mask a few, which regularises far more cheaply than dropout."""
    ids = part.pieces.ids[:limit].copy()
    if len(ids) > 12:
        ids[[rng.random() < MASK_RATE for _ in ids]] = vocabulary.mask
    return Part(
        Pieces(ids, part.pieces.offsets[:limit], part.pieces.is_content[:limit]), part.label
    )


def _length(message: Message) -> int:
    return sum(len(part.pieces) for part in message)


def classifier_loss(
    scores: PieceScores, content: Tensor, is_fake: Tensor, is_claim: Tensor, claim_known: Tensor
) -> Tensor:
    """The summed loss of a batch's parts. Shapes are given in `collate`."""
    attention, evidence, claim = (score.unsqueeze(1).expand_as(content) for score in scores)
    present = content.any(-1)
    fake_target = is_fake * (1 - 2 * LABEL_SMOOTHING) + LABEL_SMOOTHING

    verdict = _error(pool(attention, evidence, content), fake_target)
    pieces = _mean(_error(evidence, fake_target.unsqueeze(-1).expand_as(content)), content)
    holds_claim = _error(_mean(claim, content), is_claim.float())

    # In a message with a fake part, all attention belongs on that part.
    fake_content = (content & is_fake.unsqueeze(-1)).any(1)
    focus = _log_mass(scores.attention, content.any(1)) - _log_mass(scores.attention, fake_content)

    return (
        (verdict + PIECE_WEIGHT * pieces)[present].sum()
        + CLAIM_WEIGHT * holds_claim[claim_known].sum()
        + FOCUS_WEIGHT * focus[is_fake.any(1)].sum()
    )


def _error(logits: Tensor, target: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, target, reduction="none")


def _mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum(-1) / mask.sum(-1).clamp(min=1)


def _log_mass(logits: Tensor, mask: Tensor) -> Tensor:
    return torch.logsumexp(logits.masked_fill(~mask, -1e9), -1)
