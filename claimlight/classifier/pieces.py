"""Cut cleaned text into the model's pieces."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from claimlight.runtime.vocabulary import Vocabulary

# The head pools only pieces that mean something alone. Left to itself, attention settles on
# punctuation and on words like these, which tell a reader nothing when highlighted.
_FUNCTION_WORDS = """
    a an the and or but so if as of to in on at by for from with into about than that this these
    those it its is are was were be been being am has have had do does did will would s i you your
    he his she her we our they their them there which who
    的 地 得 了 着 是 在 和 与 或 及 而 也 就 把 被 这 那 我 你 他 她 它 们 吗 呢 吧 啊 呀 之 其 个
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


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
    bare = token.lstrip("▁Ġ#")
    return bare not in FUNCTION_WORDS and any(character.isalnum() for character in bare)
