"""One spelling for texts that are compared, and the terms by which they are searched."""

import regex
from Stemmer import Stemmer

from claimlight.text.cleaning import clean
from claimlight.text.scripts import simplified
from claimlight.text.words import FUNCTION_WORDS, word_spans

_TAG = regex.compile(r"[#@]([A-Za-z0-9_]+)")
JOINT = regex.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_COMMA = regex.compile(r"，|,(?!\d{3})")
_COVID = regex.compile(
    r"\b(?:covid(?:[- ]?19)?|(?:the )?(?:novel |new )?corona ?virus|corona|sars-cov-2)\b"
)
_XINGUAN = regex.compile(r"新型冠状病毒(?:肺炎)?|新型肺炎|新冠肺炎")
# Cleaning drops commas for the classifier's sake; this sign carries them through it.
_KEPT_COMMA = "⸴"


def plain(text: str) -> str:
    """Cleaned text with its commas, its hashtags as words, and Simplified characters."""
    spaced = _TAG.sub(lambda tag: f" {JOINT.sub(' ', tag[1])} " if "#" in tag[0] else tag[0], text)
    cleaned = clean(_COMMA.sub(_KEPT_COMMA, spaced)).text.replace(_KEPT_COMMA, ",")
    return _XINGUAN.sub("新冠", _COVID.sub("covid", simplified(cleaned)))


def terms(text: str) -> list[str]:
    """The stems of a plain text's content words. Chinese words count by character as well,
    because the same thing is cut differently in different sentences."""
    spaced = text.replace("-", " ")
    words = [spaced[start:end].removesuffix("'s") for start, end in word_spans(spaced)]
    words += [part for word in words if len(word) > 1 for part in regex.findall(r"\p{Han}", word)]
    # A stemmer is cheap to make, and cannot be shared between threads.
    return Stemmer("english", 0).stemWords([word for word in words if word not in FUNCTION_WORDS])
