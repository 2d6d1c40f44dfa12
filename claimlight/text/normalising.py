"""The spelling in which the matcher and the stance model read messages and claims.

Unlike the classifier's, it keeps punctuation, emoji, and the words of hashtags and handles.
"""

import regex

from claimlight.text.cleaning import LINK, Cleaned, blank, fold
from claimlight.text.scripts import simplified_character
from claimlight.text.terms import JOINT

_UNREAD = regex.compile(
    rf"{LINK}|[#＃@\p{{Co}}\ufffd\x00-\x08\x0e-\x1f]|&(?:amp|lt|gt|quot|nbsp);|[o0]?网页链接",
    regex.I,
)
_TAG = regex.compile(r"(?<=[#@])[A-Za-z0-9_]+")
# A line that goes on in lower case was only wrapped.
_UNENDED_LINE = regex.compile(r"(?<=\w)(?=\h*+\r?\n\s*+[^\p{Ll}])")
_HAN = regex.compile(r"\p{Han}")


def normalise(text: str) -> Cleaned:
    spaced = blank(_UNREAD, text)
    inserted = {end.start(): "." for end in _UNENDED_LINE.finditer(spaced)}
    for tag in _TAG.finditer(text):
        inserted |= {joint.start(): " " for joint in JOINT.finditer(spaced, *tag.span())}
    parts = [inserted.get(at, "") + character for at, character in enumerate(spaced)]
    origins = [at for at, part in enumerate(parts) for _ in part]
    folded = fold(*["".join(parts)] * 2)
    one_script = _HAN.sub(lambda character: simplified_character(character[0]), folded.text)
    return Cleaned(one_script, tuple(origins[at] for at in folded.origins))
