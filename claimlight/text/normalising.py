"""Normalise text for the cross-encoders, and for search."""

import regex
from Stemmer import Stemmer

from claimlight.text.cleaning import LINK, AlignedText, blank, clean, fold
from claimlight.text.scripts import simplified, simplified_character
from claimlight.text.words import FUNCTION_WORDS, word_spans

_UNREAD = regex.compile(
    rf"{LINK}|[#＃@\p{{Co}}\ufffd\x00-\x08\x0e-\x1f]|&(?:amp|lt|gt|quot|nbsp);|[o0]?网页链接",
    regex.I,
)
_TAG = regex.compile(r"[#@]([A-Za-z0-9_]+)")
# A line that goes on in lower case was only wrapped.
_UNENDED_LINE = regex.compile(r"(?<=\w)(?=\h*+\r?\n\s*+[^\p{Ll}])")
_HAN = regex.compile(r"\p{Han}")
_JOINT = regex.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_COMMA = regex.compile(r"，|,(?!\d{3})")
_COVID = regex.compile(
    r"\b(?:covid(?:[- ]?19)?|(?:the )?(?:novel |new )?corona ?virus|corona|sars-cov-2)\b"
)
_XINGUAN = regex.compile(r"新型冠状病毒(?:肺炎)?|新型肺炎|新冠肺炎")
# Cleaning drops commas for the classifier's sake; this sign carries them through it.
_KEPT_COMMA = "⸴"


def normalise(text: str) -> AlignedText:
    """Fold case and script for the cross-encoders. Unlike the classifier's cleaning, it keeps
    punctuation, emoji, and the words of hashtags and handles."""
    spaced = blank(_UNREAD, text)
    inserted = {end.start(): "." for end in _UNENDED_LINE.finditer(spaced)}
    for tag in _TAG.finditer(text):
        inserted |= {joint.start(): " " for joint in _JOINT.finditer(spaced, *tag.span(1))}
    parts = [inserted.get(at, "") + character for at, character in enumerate(spaced)]
    origins = [at for at, part in enumerate(parts) for _ in part]
    folded = fold(*["".join(parts)] * 2)
    one_script = _HAN.sub(lambda character: simplified_character(character[0]), folded.text)
    return AlignedText(one_script, tuple(origins[at] for at in folded.origins))


def normalise_for_search(text: str) -> str:
    """Cleaned text with its commas, its hashtags as words, and Simplified characters."""
    spaced = _TAG.sub(lambda tag: f" {_JOINT.sub(' ', tag[1])} " if "#" in tag[0] else tag[0], text)
    cleaned = clean(_COMMA.sub(_KEPT_COMMA, spaced)).text.replace(_KEPT_COMMA, ",")
    return _XINGUAN.sub("新冠", _COVID.sub("covid", simplified(cleaned)))


def terms(text: str) -> list[str]:
    """Stem the content words of a text normalised for search.

    Chinese words count by character as well, because the same thing is cut differently in different
    sentences.
    """
    spaced = text.replace("-", " ")
    words = [spaced[start:end].removesuffix("'s") for start, end in word_spans(spaced)]
    words += [part for word in words if len(word) > 1 for part in regex.findall(r"\p{Han}", word)]
    # A stemmer is cheap to make, and cannot be shared between threads.
    return Stemmer("english", 0).stemWords([word for word in words if word not in FUNCTION_WORDS])
