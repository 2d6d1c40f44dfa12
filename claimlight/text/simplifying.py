"""Traditional Chinese characters as Simplified ones."""

from functools import cache

from opencc import OpenCC


def simplified(text: str) -> str:
    return text if text.isascii() else _simplifier().convert(text)


@cache
def simplified_character(character: str) -> str:
    """One for one, so that offsets hold."""
    return simplified(character)[:1]


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")
