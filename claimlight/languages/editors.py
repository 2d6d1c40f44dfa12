"""Translate the editors' pages, which are written in English, by a language's editor.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from claimlight.languages.phrases import in_own_words

# A cause may quote a whole cell, and is then not worth matching.
LONGEST_MATCHED = 2000
# The fields that hold another phrase. Any other holds a number or somebody's own text.
NESTED = "cause", "place", "file", "source", "field"

_FIELD = re.compile(r"\\\{(\w+)\\\}")
# These keep a short phrase, such as "{count} rows", from taking in a whole sentence.
_SHAPES = {
    **dict.fromkeys(["count", "number", "id"], r"\d[\d,]*"),
    **dict.fromkeys(["host", "field"], r"\S+"),
    "url": r"https?://\S+",
}
# A file's fault is followed by a sentence for each thing that was passed over.
_BEFORE_AN_OMISSION = re.compile(r"\. (?=Passed over )")


def translated(english: object, language: str, **values: object) -> str:
    """Translate a phrase and fill in its `values`.

    A sentence that is filled in already, as errors and the history are, is recognised by its
    phrase. Anything unknown stays as it is.
    """
    text, table = str(english), _table(language)
    if values or text in table or not table:
        own = table.get(text, text)
        return own.format(**values) if values else own
    *first, last = (_recognised(one, language) for one in _BEFORE_AN_OMISSION.split(text))
    return table["."].join([*(one.removesuffix(table["."]) for one in first), last])


def _recognised(text: str, language: str) -> str:
    if text in _table(language) or len(text) > LONGEST_MATCHED:
        return _table(language).get(text, text)
    for pattern, own in _patterns(language):
        if match := pattern.fullmatch(text):
            values = match.groupdict()
            nested = {one: _recognised(values[one], language) for one in NESTED if one in values}
            return own.format(**values | nested)
    return text


@cache
def _table(language: str) -> dict[str, str]:
    file = files(__package__) / language.partition("-")[0] / "editor.toml"
    table = tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
    return {english: in_own_words(own, language) for english, own in table.items()}


@cache
def _patterns(language: str) -> list[tuple[re.Pattern[str], str]]:
    """The phrases that have fields, the longest and so most particular first."""
    phrases = sorted(_table(language).items(), key=lambda pair: -len(pair[0]))
    return [(_pattern(english), own) for english, own in phrases if "{" in english]


def _pattern(english: str) -> re.Pattern[str]:
    """Match a phrase with its fields filled in, with or without its full stop."""
    filled = _FIELD.sub(
        lambda field: f"(?P<{field[1]}>{_SHAPES.get(field[1], '.+?')})", re.escape(english)
    )
    return re.compile(f"{filled}?" if english.endswith(".") else filled, re.DOTALL)
