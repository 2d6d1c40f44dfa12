"""Decide which waiting rumour, if any, a new report belongs to."""

from collections.abc import Callable, Iterable, Iterator, Set
from typing import NamedTuple

from rapidfuzz import fuzz, process

from claimlight.matching.message import Message
from claimlight.text.shingles import shingles, similarity_of_copies

# The model reads only the few rumours that have the most shingles in common with a report.
MOST_COMPARED, LEAST_OVERLAP = 3, 0.1
# Of 100. Sentences so alike are one sentence, edited.
EDITED = 70
MOST_EDITS_READ = 3

# Whether the first text passes on the second's claim.
Repeats = Callable[[str, str], bool]


class Rumour(NamedTuple):
    """A waiting rumour, by its first report."""

    name: str
    text: str
    shingles: Set[str]


def rumour_of(text: str, waiting: Iterable[Rumour], repeats: Repeats | None) -> str | None:
    """Name the rumour that a text copies or paraphrases. Without a model, only copies count."""
    own = shingles(text)

    def nearness(other: Rumour) -> tuple[float, float]:
        overlap = len(own & other.shingles) / len(own | other.shingles)
        return similarity_of_copies(own, other.shingles), overlap

    ranked = sorted(
        ((*nearness(one), one) for one in waiting), key=lambda one: one[:2], reverse=True
    )
    for is_copy, overlap, other in ranked[:MOST_COMPARED]:
        # In a long copy, another town's name is too little for shingles to notice.
        pairs = [*([] if is_copy else [(text, other.text)]), *_edited(text, other.text)]
        if repeats and overlap >= LEAST_OVERLAP:
            is_same = all(repeats(a, b) and repeats(b, a) for a, b in pairs[: MOST_EDITS_READ + 1])
        else:
            is_same = bool(is_copy)
        if is_same:
            return other.name
    return None


def _edited(text: str, other: str) -> Iterator[tuple[str, str]]:
    """Pair the sentences that the two have with some words exchanged."""
    own, others = _sentences(text), _sentences(other)
    for letters in (one for one in own if one not in others):
        nearest = process.extractOne(letters, [*others], scorer=fuzz.ratio, score_cutoff=EDITED)
        if nearest and not (letters in nearest[0] or nearest[0] in letters):
            yield own[letters], others[nearest[0]]


def _sentences(text: str) -> dict[str, str]:
    message = Message(text)
    sentences = (message.written[start:end] for start, end in message.chunks)
    return {Message(one).letters.text: one for one in sentences}
