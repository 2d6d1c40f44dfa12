"""Read the bot's words from each language's phrases.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from claimlight.text.scripts import traditional

TRADITIONAL = "zh-Hant"


@cache
def phrases(language: str) -> dict[str, Any]:
    folder = files(__package__) / language.partition("-")[0]
    return tomllib.loads(in_script((folder / "phrases.toml").read_text("utf-8"), language))


def in_script(own_text: str, language: str) -> str:
    return traditional(own_text) if language == TRADITIONAL else own_text


def lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))
