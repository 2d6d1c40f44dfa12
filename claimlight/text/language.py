"""Tell English and Chinese from everything else."""

import unicodedata
from functools import cache

import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from claimlight.results import Language
from claimlight.text.cleaning import clean

CHARACTERS_PER_CHINESE_WORD = 1.5
# Short English is often a little likelier in some other language, so that one must lead clearly.
LEAD_OVER_ENGLISH = 14.0

_HAN = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_OTHER_WORD = regex.compile(r"(?:(?![\p{Latin}\p{Han}])\p{L}\p{M}*){2,}")


def detect_language(text: str) -> Language:
    """The language of a text; `other` also when it has no letters."""
    cleaned = clean(text).text
    han = len(_HAN.findall(cleaned))
    latin_words = _LATIN_WORD.findall(cleaned)
    other_words = len(_OTHER_WORD.findall(cleaned))
    if han and han / CHARACTERS_PER_CHINESE_WORD >= len(latin_words) + other_words:
        return "other" if len(_KANA.findall(cleaned)) > han / 4 else "zh"
    if len(latin_words) <= other_words:
        return "other"
    # Without their accents, loan words such as "café" do not outweigh the English around them.
    unaccented = regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", " ".join(latin_words[:300])))
    scores = dict(_identifier().rank(unaccented))
    return "other" if max(scores.values()) - scores["en"] > LEAD_OVER_ENGLISH else "en"


def has_chinese(text: str) -> bool:
    return bool(_HAN.search(text))


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)
