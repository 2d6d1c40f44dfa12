"""The bot's words, which stand in phrases.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def phrases(language: str) -> dict[str, Any]:
    source = files("claimlight.chat").joinpath("phrases.toml").read_text(encoding="utf-8")
    return tomllib.loads(source)[language]


def lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))
