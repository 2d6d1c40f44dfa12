"""Read the bot's words from each language's phrases.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from claimlight.text.scripts import traditional

TRADITIONAL = "zh-Hant"


@cache
def phrases(language: str) -> dict[str, Any]:
    folder = files(__package__) / language.partition("-")[0]
    return tomllib.loads(in_own_words((folder / "phrases.toml").read_text("utf-8"), language))


def in_script(own_text: str, language: str) -> str:
    return traditional(own_text) if language == TRADITIONAL else own_text


def in_own_words(phrase: str, language: str) -> str:
    """Put a phrase of ours in Taiwan's words too. A fact-check keeps its publisher's."""
    if language != TRADITIONAL:
        return phrase
    words = _taiwans_words()
    longest_first = "|".join(sorted(words, key=len, reverse=True))
    return re.sub(longest_first, lambda word: words[word[0]], traditional(phrase))


@cache
def _taiwans_words() -> dict[str, str]:
    return tomllib.loads((files(__package__) / "zh" / "taiwan.toml").read_text("utf-8"))


def lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))
