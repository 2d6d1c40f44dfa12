"""Find a text's links, in a spelling in which they can be compared. They are never opened."""

import regex

from claimlight.text.cleaning import LINK

_LINK = regex.compile(LINK, regex.IGNORECASE)
_PARTS = regex.compile(r"(?i)(?:https?://)?(?:(?:www|m)\.)?([^/?#]*)([^?#]*)\??([^#]*)")
_TRACKING = regex.compile(r"utm_\w+=|(?:fbclid|gclid|igshid|si|feature)=|$")


def links_in(text: str) -> set[str]:
    return {_canonical(link[0].rstrip(".,;:!?)]>\"'")) for link in _LINK.finditer(text)}


def _canonical(link: str) -> str:
    host, path, query = _PARTS.findall(link)[0]
    kept = sorted(field for field in query.split("&") if not _TRACKING.match(field))
    return f"{host.lower()}{path.rstrip('/')}?{'&'.join(kept)}".rstrip("?")
