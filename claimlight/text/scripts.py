"""Chinese in Simplified and in Traditional characters."""

from functools import cache

import regex
from opencc import OpenCC

_converter = cache(OpenCC)


def simplified(text: str) -> str:
    return text if text.isascii() else _converter("t2s").convert(text)


@cache
def simplified_character(character: str) -> str:
    """Simplify one character into exactly one, so that offsets hold."""
    return simplified(character)[:1]


def traditional(text: str) -> str:
    """Convert to Traditional characters only: OpenCC's list of Taiwan's words garbles prose."""
    return _converter("s2tw").convert(text)


def traditional_lead(text: str) -> int:
    """Score the script: above 0 for Traditional, below for Simplified, and 0 for either."""
    han = "".join(regex.findall(r"\p{Han}", text))
    # Each of these old encodings holds the characters of one script alone.
    return len(han.encode("big5", "ignore")) - len(han.encode("gb2312", "ignore"))
