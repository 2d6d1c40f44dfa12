"""Read JSON-LD as publishers write it, where any property may be a list, a name or a reference."""

import html.entities
import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import regex

Node = dict[str, Any]

# Only whole entities and HTML's own tags, so that "R&D" and "a<b and c>d" stay as they are.
_ENTITY = regex.compile(r"&(?:amp;)*(#?\w+;)")
_ATTRIBUTES = r"""(?:\s++[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))*+\s*+/?>"""
_INLINE_TAG = regex.compile(rf"(?i)</?(?:a|b|em|font|i|mark|span|strong|su[bp]|u){_ATTRIBUTES}")
_BLOCK_TAG = regex.compile(rf"(?i)</?(?:blockquote|br|div|h\d|hr|img|li|[ou]l|p){_ATTRIBUTES}")
_UNFILLED = regex.compile(
    r"\{\{.*\}\}|\{%.*%\}|\$?\{[\w.]+\}|<[%?].*>|%+\w+%+|\[\w+_\w+\]|\[object Object\]"
    r"|null|None|undefined|NaN|Array"
)
_OPENING = regex.compile(r"(?:[\s;,]|//|/\*|\*/|<!\[CDATA\[|\]\]>|<!--|-->)*+")
# A string is matched so as to be kept, less any backslash that JSON does not allow.
_STRING_OR_SPARE_COMMA = regex.compile(r'(?s)"(?:[^"\\]++|\\.)*+"?|,(?=\s*+[}\]])')
_ESCAPE = regex.compile(r'(\\["\\/bfnrtu])|\\')


class Graph:
    """A document, whose nodes may refer to each other by `@id`."""

    def __init__(self, document: Any) -> None:
        self._document = document

    def objects(self, value: Any) -> list[Node]:
        """List a property's objects, following references. A bare text is taken for a name."""
        found = []
        for one in listed(value):
            if isinstance(one, str):
                is_reference = regex.match(r"#|_:|https?://", one)
                found.append(self._by_id.get(one, {}) if is_reference else {"name": one})
            elif isinstance(one, dict):
                is_whole = "name" in one or "@id" not in one
                found.append(one if is_whole else self._by_id.get(str(one["@id"]), {}) | one)
        return found

    def site_owners(self, url: str) -> list[Node]:
        """Find who publishes the site that a link is on."""
        return self.objects(self._publishers.get(host(url)))

    @cached_property
    def _by_id(self) -> dict[str, Node]:
        described: dict[str, Node] = {}
        for node in nodes(self._document):
            if "@id" in node:
                described.setdefault(str(node["@id"]), {}).update(node)
        return described

    @cached_property
    def _publishers(self) -> dict[str, Any]:
        return {
            site: node["publisher"]
            for node in nodes(self._document)
            if "publisher" in node and (site := host(link(node)))
        }


def documents(script: str) -> Iterator[Any]:
    """Parse a script's JSON, forgiving raw line breaks, CDATA, spare commas and backslashes.

    Raises ValueError or RecursionError.
    """
    mended = _STRING_OR_SPARE_COMMA.sub(
        lambda found: "" if found[0] == "," else _ESCAPE.sub(r"\1", found[0]), script
    )
    decoder, end = json.JSONDecoder(strict=False), 0
    while (gap := _OPENING.match(mended, end)) and gap.end() < len(mended):
        document, end = decoder.raw_decode(mended, gap.end())
        yield document


def nodes(document: Any) -> Iterator[Node]:
    """Yield every object of a document, however deep, in order."""
    pending = [document]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
            pending += reversed(node.values())
        elif isinstance(node, list):
            pending += reversed(node)


def has_type(node: Node, name: str) -> bool:
    """Tell whether one of a node's types, which may be a whole URL, ends in `name`."""
    types = listed(node.get("@type") or node.get("type"))
    return any(str(one).rstrip("/").casefold().endswith(name.casefold()) for one in types)


def texts(value: Any) -> list[str]:
    """List a property's texts, without markup. A template's unfilled value is none."""
    values = (one.get("@value") if isinstance(one, dict) else one for one in listed(value))
    plain = (_without_markup(one).strip() for one in values if isinstance(one, str))
    return [one for one in plain if one and not _UNFILLED.fullmatch(one)]


def text(*values: Any) -> str:
    """Give the first text that any of these properties has."""
    return next((one for value in values for one in texts(value)), "")


def link(node: Node) -> str:
    """Give a node's address, or that of its page."""
    for value in (node.get("url"), node.get("mainEntityOfPage")):
        for one in listed(value):
            if (
                found := text(one.get("url"), one.get("@id"))
                if isinstance(one, dict)
                else text(one)
            ):
                return found
    name = text(node.get("@id"))
    return name if host(name) else ""


def host(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _without_markup(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    return _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text)) if "<" in text else text


def _character(entity: regex.Match[str]) -> str:
    name = entity[1]
    is_known = name in html.entities.html5 or regex.fullmatch(r"#(?:\d{1,7}|[xX]\w{1,6});", name)
    return html.unescape(f"&{name}") if is_known else f"&{name}"
