"""Remove what gives away a text's source, and remember where every kept character came from."""

import unicodedata
from dataclasses import dataclass

import regex

LINK = r"(?:https?://|(?<![a-z])(?:www\.|(?:pic\.twitter\.com|t\.c[no]|bit\.ly)/))[!-~]+"
# Chinese has no spaces, so a Chinese name is removed only where its end is plain to see.
HANDLE = r"(?<![a-z0-9])@(?:所有人|全体成员|[a-z0-9_]+|[\w-]{1,12}(?=[\s:：@)）]))"
HASHTAG = r"#[^#\s]{1,40}#?"

_SOURCE_MARKS = regex.compile(
    "|".join(
        [
            # Hashtags after the last sentence or link are labels; earlier ones are its words.
            rf"(?:{LINK}|(?<=[.!?。！？]))(?:\s*+(?:{HASHTAG}|{LINK})){{1,30}}+\s*+\Z",
            LINK,
            HANDLE,
            r"\[(?:\p{Han}{1,5}|doge|good|ok)\]",
            r"&(?:amp|lt|gt|quot|nbsp);",
            r"[o0]?网页链接|[.…]{0,6}(?:展开)?全文c?\s*\Z",
            r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\p{Co}\p{Cc}\ufffd]",
            # In CONSTRAINT nearly all commas are in fake posts.
            r"[#＃@【】,，]",
        ]
    ),
    regex.IGNORECASE,
)
_SEAMLESS = regex.compile(r"\p{Default_Ignorable_Code_Point}|(?<=\d),(?=\d{3})")
# Runs of ASCII and of Chinese are taken whole, which is several times faster.
_LETTERS = regex.compile(r"(?P<run>[!-~\u4e00-\u9fff]+(?!\p{M}))|\P{M}\p{M}*|\p{M}+", regex.DOTALL)


@dataclass(frozen=True)
class AlignedText:
    """What the model reads. `origins[i]` is the offset of `text[i]` in the untouched text."""

    text: str
    origins: tuple[int, ...]


def clean(text: str) -> AlignedText:
    """Lower-case, normalise and strip a text, in the same way for training and serving."""
    return fold(blank(_SOURCE_MARKS, text), text)


def blank(pattern: regex.Pattern[str], text: str) -> str:
    """Replace each match with as many spaces, so that offsets hold."""
    return pattern.sub(lambda mark: " " * len(mark[0]), text)


def fold(spaced: str, text: str) -> AlignedText:
    """Lower-case and normalise `spaced`, which is `text` with some of it blanked."""
    seamless = {match.start() for match in _SEAMLESS.finditer(text)}
    characters: list[str] = []
    origins: list[int] = []
    for letter in _LETTERS.finditer(spaced):
        if letter["run"]:
            characters += letter[0].lower()
            origins += range(*letter.span())
            continue
        if letter.start() in seamless:
            continue
        for character in _fold(letter[0]):
            if not character.isspace():
                characters.append(character)
            elif characters and characters[-1] != " ":
                characters.append(" ")
            else:
                continue
            origins.append(letter.start())
    kept = "".join(characters).rstrip()
    return AlignedText(kept, tuple(origins[: len(kept)]))


def _fold(letter: str) -> str:
    visible = _SEAMLESS.sub("", letter) if len(letter) > 1 else letter
    return unicodedata.normalize("NFKC", visible).lower().replace("’", "'")
