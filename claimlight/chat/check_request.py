"""Separate a request to check something ("is this fake: …") from the claim that it is about."""

import regex

from claimlight.languages import in_any_language

_BEFORE = regex.compile(
    rf"\s*(?:{in_any_language('REQUEST_BEFORE')})[\s:：,，?？!！.。—–-]*", regex.IGNORECASE
)
_AFTER = regex.compile(
    rf"(?r)(?:{in_any_language('REQUEST_AFTER')})[\s?？!！.。]*\Z", regex.IGNORECASE
)
_QUOTED = regex.compile(r"[\"“「]([^\"“”「」]+)[\"”」]")
# A request is short, so only the ends of a long paste are searched.
_REACH = 200


def claim_in(message: str) -> str:
    """The message without a request around it; the message itself if it has none."""
    before = _BEFORE.match(message, endpos=_REACH)
    start = before.end() if before else 0
    after = _AFTER.match(message, pos=max(start, len(message) - _REACH))
    claim = message[start : after.start() if after else None].strip()
    if not (before or after) or not any(map(str.isalnum, claim)):
        return message
    quoted = _QUOTED.fullmatch(claim)
    return quoted[1] if quoted and quoted[1].strip() else claim
