"""Which of a generator's candidates are other words for the same thing.

A masked model proposes what fits the place: as often an opposite, another form or another language
as a synonym. Sentence vectors cannot tell those apart, so a list does.
"""

from functools import cache

import regex
from opencc import OpenCC

from claimlight.paths import shipped
from claimlight.probe.edits import Slot
from claimlight.text.scripts import simplified

# In characters, on each side of the word.
CONTEXT = 40

_ARTICLE = regex.compile(r"(?<![a-z])(an?)\s+$", regex.IGNORECASE)
_VOWEL_SOUND = regex.compile(r"(?!us[eu]|uni|eu|one)[aeiou]|ho(?:ur|nest|nor)", regex.IGNORECASE)


def synonyms_of(word: str, loose: bool) -> list[str]:
    return synonyms(loose).get(simplified(word.lower()), [])


def fitting_words(text: str, word: Slot, loose: bool) -> tuple[str, ...]:
    """The candidates that are the word's synonyms and fit its place, in its letter case."""
    old = text[word.start : word.end]
    before, after = text[: word.start][-CONTEXT:], text[word.end :][:CONTEXT]
    known = synonyms_of(old, loose)
    same = (_cased(new, old) for new in word.candidates if simplified(new.lower()) in known)
    fits = _fits_english if old.isascii() else _fits_chinese
    return tuple(new for new in dict.fromkeys(same) if fits(new, old, before, after))


@cache
def synonyms(loose: bool) -> dict[str, list[str]]:
    """Read the synonym lists.

    Each line holds a word, its safe substitutes and, after a bar, those that fit only some of its
    senses.
    """
    files = sorted((shipped("data") / "synonyms").glob("*.txt"))
    lines = (line for file in files for line in file.read_text("utf-8").splitlines())
    rows = (line.replace("|", "") if loose else line.partition("|")[0] for line in lines)
    return {word: others for word, *others in map(str.split, rows)}


def _fits_english(new: str, old: str, before: str, after: str) -> bool:
    article = _ARTICLE.search(before)
    if article and (article[1].lower() == "an") != bool(_VOWEL_SOUND.match(new)):
        return False
    # In "big and large", either for the other would say one word twice.
    neighbours = [*before.lower().split()[-2:], *after.lower().split()[:2]]
    return new.lower() not in (word.strip(".,!?") for word in neighbours)


def _fits_chinese(new: str, old: str, before: str, after: str) -> bool:
    context = before + old + after
    in_script = simplified(new) if simplified(context) == context else _traditional().convert(new)
    doubles = before[-1:] == new[0] != old[0] or after[:1] == new[-1] != old[-1]
    return new == in_script and new not in before[-3:] + after[:3] and not doubles


def _cased(word: str, like: str) -> str:
    if like.isupper():
        return word.upper()
    return word.capitalize() if like.istitle() else word.lower()


@cache
def _traditional() -> OpenCC:
    return OpenCC("s2t")
