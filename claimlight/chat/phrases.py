"""The bot's words, which stand in phrases.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from claimlight.text.scripts import traditional

TRADITIONAL = "zh-Hant"


@cache
def phrases(language: str) -> dict[str, Any]:
    source = files("claimlight.chat").joinpath("phrases.toml").read_text(encoding="utf-8")
    return tomllib.loads(in_script(source, language))[language.partition("-")[0]]


def in_script(own_text: str, language: str) -> str:
    return traditional(own_text) if language == TRADITIONAL else own_text


def lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))
