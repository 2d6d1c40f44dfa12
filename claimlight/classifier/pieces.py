"""Cut cleaned text into the model's pieces."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from claimlight.text.words import FUNCTION_WORDS

if TYPE_CHECKING:
    from claimlight.runtime.vocabulary import Vocabulary


@dataclass(frozen=True)
class Pieces:
    """A text's pieces, without special tokens. `offsets` is (pieces, 2), the rest (pieces,)."""

    ids: NDArray[np.int64]
    offsets: NDArray[np.int64]
    is_content: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.ids)


def cut(vocabulary: "Vocabulary", text: str) -> Pieces:
    encoding = vocabulary.encode(text)
    is_content = np.array([_is_content(token) for token in encoding.tokens], dtype=bool)
    return Pieces(
        ids=np.array(vocabulary.ids(encoding), dtype=np.int64),
        offsets=np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2),
        is_content=is_content,
    )


def _is_content(token: str) -> bool:
    """The head pools only pieces that mean something alone. Left to itself, attention settles on
    punctuation and function words, which tell a reader nothing when highlighted."""
    bare = token.lstrip("▁Ġ#")
    return bare not in FUNCTION_WORDS and any(character.isalnum() for character in bare)
