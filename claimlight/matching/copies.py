"""Find the text that a message shares with a fact-checked one, letter for letter."""

from functools import lru_cache
from typing import NamedTuple

from claimlight.matching.message import Message
from claimlight.text.words import Span

# In bytes of letters, which makes it about as many words in either language. In a shorter text,
# one word may make another claim, which is for the models to judge.
LONG_TEXT = 90
SHINGLE = 6
LEAST_SHARE = 0.45
LEAST_SHARE_EDITED = 0.7


class Overlap(NamedTuple):
    """Where the shared text stands in the message, and in the known one, and its share of that.

    `shared` are the offsets of its characters in the message.
    """

    span: Span
    known_span: Span
    share: float
    shared: frozenset[int]


def is_same(message: Message, known: Message) -> bool:
    return message.letters.text == known.letters.text != ""


def opens_otherwise(message: Message, known: Message) -> bool:
    """Whether two texts differ before their first comma.

    That part can reverse a claim: "No, vaccines cause autism".
    """
    return not is_same(*(Message(one.normalised.text.split(",")[0]) for one in (message, known)))


def is_trimmed(message: Message, known: Message, is_a_message: bool) -> bool:
    """Whether it is about half of the known text or more. Half a short claim is another claim."""
    part, whole = message.letters.text, known.letters.text
    is_half = len(part) >= LEAST_SHARE * len(whole) and len(part.encode()) >= LONG_TEXT / 4
    return is_half and (is_a_message or _is_long(whole)) and part in whole


def edited_copy(message: Message, known: Message) -> Overlap | None:
    """Find a long text in common that is most of the shorter of the two."""
    own, other = message.letters, known.letters
    if not (known_shared := _covered(other.text, own.text)):
        return None
    shared = _covered(own.text, other.text)
    is_most = len(shared) >= LEAST_SHARE_EDITED * min(len(own.text), len(other.text))
    if not (is_most and _is_long("".join(own.text[at] for at in shared))):
        return None
    return Overlap(
        (own.origins[shared[0]], own.origins[shared[-1]] + 1),
        (other.origins[known_shared[0]], other.origins[known_shared[-1]] + 1),
        len(known_shared) / len(other.text),
        frozenset(own.origins[at] for at in shared),
    )


def is_about_another_link(message: Message, known: Message, is_true: bool) -> bool:
    """Whether the message has a link that the known text's rating does not cover.

    Whoever vouches for a message with a link, or rates what is little but a link, has not rated the
    same words with another.
    """
    return bool(known.links and message.links - known.links) and (is_true or known.says_little)


def _covered(letters: str, other: str) -> list[int]:
    """The places of the letters that lie in some run that the other text has too."""
    # Three Latin letters say about as much as one Chinese character.
    size = SHINGLE * (3 if letters.isascii() or other.isascii() else 1)
    shingles = _shingles(other, size)
    starts = (at for at in range(len(letters)) if letters[at : at + size] in shingles)
    return sorted({at for start in starts for at in range(start, start + size)})


@lru_cache(maxsize=4)
def _shingles(letters: str, size: int) -> set[str]:
    """Cached, as one message is compared with each candidate in turn."""
    return {letters[at : at + size] for at in range(len(letters) - size + 1)}


def _is_long(letters: str) -> bool:
    return len(letters.encode()) >= LONG_TEXT
