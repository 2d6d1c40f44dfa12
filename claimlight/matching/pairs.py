"""What the two models read of a claim and a message, in training and serving alike."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from claimlight.inference.vocabulary import Vocabulary
from claimlight.matching.message import Message
from claimlight.text.words import Span

# In pieces.
MATCHER_CLAIM, MATCHER_WINDOW = 72, 112
STANCE_CLAIM, STANCE_WINDOW = 96, 160
# Of a longer message, stance also reads this much of either end: a heading, or a last word.
STANCE_ENDS = 32

NO_OFFSET = -1


@dataclass(frozen=True)
class Encoded:
    """A text's piece ids and where each came from.

    `offsets` is (pieces, 2), into the untouched message; NO_OFFSET for other pieces.
    """

    ids: NDArray[np.int64]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice | NDArray) -> "Encoded":
        return Encoded(self.ids[rows], self.offsets[rows])

    def window(self, focus: Span, size: int) -> slice:
        """Choose `size` pieces centred on the focus, or from its start if it is longer."""
        first, last = np.searchsorted(self.offsets[:, 0], focus)
        start = max(min((first + last - size) // 2, first, len(self) - size), 0)
        return slice(start, start + size)

    def between(self, before: list[int], after: list[int]) -> "Encoded":
        margins = (len(before), len(after)), (0, 0)
        return Encoded(
            np.array([*before, *self.ids, *after], dtype=np.int64),
            np.pad(self.offsets, margins, constant_values=NO_OFFSET),
        )


def encode(vocabulary: Vocabulary, message: Message) -> Encoded:
    encoding = vocabulary.encode(message.normalised.text)
    origins = np.array(message.normalised.origins, dtype=np.int64)
    starts, ends = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2).T
    offsets = np.stack([origins[np.minimum(starts, ends - 1)], origins[ends - 1] + 1], axis=1)
    return Encoded(np.array(vocabulary.ids(encoding), dtype=np.int64), offsets)


def matcher_pair(vocabulary: Vocabulary, claim: Encoded, message: Encoded, focus: Span) -> Encoded:
    """Join claim and message, claim first, where a relevance model expects its query."""
    before = [*claim.ids[:MATCHER_CLAIM], *vocabulary.separator]
    return message[message.window(focus, MATCHER_WINDOW)].between(before, [])


def stance_pair(vocabulary: Vocabulary, claim: Encoded, message: Encoded, focus: Span) -> Encoded:
    """Join message and claim, claim last, where an entailment model expects its hypothesis."""
    is_read = np.zeros(len(message), dtype=bool)
    is_read[message.window(focus, STANCE_WINDOW)] = True
    is_read[:STANCE_ENDS] = is_read[-STANCE_ENDS:] = True
    return message[is_read].between([], [*vocabulary.separator, *claim.ids[:STANCE_CLAIM]])


PAIRINGS = {"matcher": matcher_pair, "stance": stance_pair}
