"""Reword real posts where that weakens their match most: `claimlight train matcher --harden`."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tqdm import tqdm

from claimlight.matching.cross_encoders import ClaimQuery, Matcher
from claimlight.matching.message import Message
from claimlight.probe.constraints import safe_swaps
from claimlight.probe.edits import apply
from claimlight.results import Edit

from .pairs import Pair

MOST_SWAPS_TRIED = 8


def hardest_rewordings(
    pairs: Sequence[Pair], matcher: Matcher, rng: random.Random
) -> Iterator[Pair]:
    """Reword each matching pair's claim with the probe's safe swaps that lower its score."""
    matching = [pair for pair in pairs if pair.about == 1 and len(pair.spans) == 1]
    for pair in tqdm(matching, "Rewording", leave=False):
        slots = safe_swaps(pair.message, pair.spans)
        edits = [slot.edit(pair.message, new) for slot in slots for new in slot.candidates]
        tried = rng.sample(edits, min(len(edits), MOST_SWAPS_TRIED))
        if not tried:
            continue
        before = _score(matcher, pair)
        scores = {edit: _score(matcher, _edited(pair, [edit])) for edit in tried}
        harmful = sorted((one for one in tried if scores[one] < before), key=scores.__getitem__)
        if worst := {edit.start: edit for edit in reversed(harmful)}:
            yield _edited(pair, list(worst.values()))


def _edited(pair: Pair, edits: Sequence[Edit]) -> Pair:
    message, ((start, end),) = apply(pair.message, edits), pair.spans
    span = start, end + len(message) - len(pair.message)
    return replace(pair, message=message, spans=(span,), focus=span, kind="reworded")


def _score(matcher: Matcher, pair: Pair) -> float:
    return matcher(Message(pair.message), [ClaimQuery(pair.claim, pair.spans[0])])[0].score
