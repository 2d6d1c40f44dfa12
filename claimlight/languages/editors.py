"""Translate the editors' pages, which are written in English, by a language's editor.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from claimlight.languages.phrases import in_script

_FIELD = re.compile(r"\\\{(\w+)\\\}")
# A cause may quote a whole cell, and is then not worth matching.
LONGEST_MATCHED = 1000


def translated(english: object, language: str, **values: object) -> str:
    """Translate a phrase and fill in its `values`.

    A sentence that is filled in already, as errors and the history are, is recognised by its
    phrase. Of its values, only a `cause` is translated too. Anything unknown stays as it is.
    """
    text, table = str(english), _table(language)
    if values or text in table or len(text) > LONGEST_MATCHED:
        own = table.get(text, text)
        return own.format(**values) if values else own
    for pattern, own in _patterns(language):
        if match := pattern.fullmatch(text):
            cause = translated(match["cause"], language) if "cause" in pattern.groupindex else ""
            return own.format(**match.groupdict() | {"cause": cause})
    return text


@cache
def _table(language: str) -> dict[str, str]:
    file = files(__package__) / language.partition("-")[0] / "editor.toml"
    return tomllib.loads(in_script(file.read_text("utf-8"), language)) if file.is_file() else {}


@cache
def _patterns(language: str) -> list[tuple[re.Pattern[str], str]]:
    """The phrases that have fields, the longest and so most particular first."""
    phrases = sorted(_table(language).items(), key=lambda pair: -len(pair[0]))
    return [
        (re.compile(_FIELD.sub(r"(?P<\1>.+?)", re.escape(english))), own)
        for english, own in phrases
        if "{" in english
    ]
