"""Refuse what cannot be a message, and say why a valid one cannot be judged."""

import regex

from claimlight.errors import InputError, TextTooLongError
from claimlight.results import Language, Obstacle
from claimlight.text.cleaning import LINK, clean
from claimlight.text.words import word_spans

MAX_CHARACTERS = 30_000

_SURROGATE = regex.compile(r"\p{Cs}")


FEWEST_WORDS = 2


def validate(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"text must be a string, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise TextTooLongError(f"text is longer than the limit of {MAX_CHARACTERS:,} characters")
    if not text.strip():
        raise InputError("text is empty")
    if "\0" in text:
        raise InputError("text contains a NUL character")
    if _SURROGATE.search(text):
        raise InputError("text is not valid Unicode: it has a lone surrogate or undecodable bytes")
    return text


def find_obstacle(text: str, language: Language) -> Obstacle | None:
    cleaned = clean(text).text
    has_letters = any(map(str.isalpha, cleaned))
    if has_letters and language == "other":
        return "other_language"
    if not has_letters or len(word_spans(cleaned)) < FEWEST_WORDS:
        return "link_only" if regex.search(LINK, text, regex.IGNORECASE) else "too_short"
    return None
