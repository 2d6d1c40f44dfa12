"""Find what stops a message from being judged."""

import regex

from claimlight.results import Language, Obstacle
from claimlight.text.cleaning import LINK, clean
from claimlight.text.words import word_spans

FEWEST_WORDS = 2


def find_obstacle(text: str, language: Language) -> Obstacle | None:
    cleaned = clean(text).text
    has_letters = any(map(str.isalpha, cleaned))
    if has_letters and language == "other":
        return "other_language"
    if not has_letters or len(word_spans(cleaned)) < FEWEST_WORDS:
        return "link_only" if regex.search(LINK, text, regex.IGNORECASE) else "too_short"
    return None
