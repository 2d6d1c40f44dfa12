"""Find a text's links, in a spelling in which they can be compared. They are never opened."""

import regex

from claimlight.text.cleaning import blank

# Wider than what cleaning removes: also with no scheme, and with Chinese in the path.
_LINK = regex.compile(
    r"(?i)(?:https?://|(?<![a-z0-9@.-])(?=www\.|(?:[a-z0-9-]{1,63}\.){1,4}[a-z]{2,12}/))"
    r"[!-~]+(?:(?<=[/=]\p{Han}*)\p{Han}[!-~]*)*"
)
_PARTS = regex.compile(r"(?i)(?:https?://)?(?:(?:www|m)\.)?([^/?#]*)([^?#]*)\??([^#]*)(#[/!].*)?")
# Letters and the signs of an address, but not the full-width comma that ends one.
_HALF_WIDTH = {ord(one) + 0xFEE0: one for one in "./:abcdefghijklmnopqrstuvwxyz0123456789"}
_TRACKING = regex.compile(r"utm_\w+=|(?:fbclid|gclid|igshid|si|feature)=|$")


def links_in(text: str) -> set[str]:
    found = _LINK.finditer(text.translate(_HALF_WIDTH))
    return {_canonical(link[0].rstrip(".,;:!?)]>\"'")) for link in found}


def without_links(text: str) -> str:
    return blank(_LINK, text.translate(_HALF_WIDTH))


def with_hosts_for_links(text: str) -> str:
    """Replace each link by its host, padded with spaces so that offsets hold."""

    def host(link: regex.Match[str]) -> str:
        return str(_PARTS.findall(link[0])[0][0]).center(len(link[0]))

    return _LINK.sub(host, text.translate(_HALF_WIDTH))


def _canonical(link: str) -> str:
    host, path, query, route = _PARTS.findall(link)[0]
    kept = sorted(field for field in query.split("&") if not _TRACKING.match(field))
    return f"{host.lower()}{path.rstrip('/')}?{'&'.join(kept)}".rstrip("?") + route
