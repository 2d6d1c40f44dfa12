"""Lay a reply out as runs of styled text, which each app then writes in its own way."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import regex

from claimlight.chat.reply_types import Reply
from claimlight.results import Segment, evidence_of
from claimlight.text.words import GRAPHEME

# In characters: of a message that is quoted, and before its first mark.
LONGEST_QUOTED, LEAD_IN = 500, 60

# Apps make a link of anything that looks like a host.
_DOT_IN_A_HOST = regex.compile(
    r"(?<=[\p{L}\d])\.(?=[\p{Latin}\p{Cyrillic}]{2}|\d{1,3}\.\d{1,3}\.\d)"
)


class Run(NamedTuple):
    """`quoted` and `marked` runs are the reader's message. Only a `link` may be clickable."""

    text: str
    style: Literal["plain", "bold", "quoted", "marked", "link"] = "plain"


def runs_of(reply: Reply) -> list[Run]:
    """A check is its headline, the message with its marks, and the rest. Others are their text."""
    links = _trusted_links(reply)
    if reply.type != "check":
        return _with_links(reply.text, links)
    rest = reply.text.removeprefix(reply.headline).strip()
    # A picture carries its own marks.
    quoted = [] if reply.picture else _excerpt(reply.check.segments)
    return [
        Run(disarmed(reply.headline), "bold"),
        *([Run("\n\n"), *quoted] if quoted else []),
        *_with_links(f"\n\n{rest}", links),
    ]


def in_parts(runs: Sequence[Run], most: int, size: Callable[[str], int] = len) -> list[list[Run]]:
    """Cut runs into messages of a limited size: between lines if it can, and never in a letter."""
    parts: list[list[Run]] = [[]]
    room = most
    for text, style in runs:
        for line in text.splitlines(keepends=True):
            for piece in [line] if size(line) <= most else _pieces(line, most, size):
                if size(piece) > room:
                    parts.append([])
                    room = most
                joins = parts[-1] and parts[-1][-1].style == style
                parts[-1].append(Run((parts[-1].pop().text if joins else "") + piece, style))
                room -= size(piece)
    return [part for part in parts if any(run.text.strip() for run in part)]


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _pieces(line: str, most: int, size: Callable[[str], int]) -> Iterator[str]:
    for letter in GRAPHEME.findall(line):
        yield from [letter] if size(letter) <= most else letter


def _excerpt(segments: Sequence[Segment]) -> list[Run]:
    """Quote a message from a little before its first mark. One with no mark is not quoted."""
    whole = "".join(segment.text for segment in segments)
    dots = {dot.start() for dot in _DOT_IN_A_HOST.finditer(whole)}
    is_marked = [bool(segment.weight) for segment in segments for _ in segment.text]
    if not any(is_marked):
        return []
    start = max(min(is_marked.index(True) - LEAD_IN, len(whole) - LONGEST_QUOTED), 0)
    end, runs = start + LONGEST_QUOTED, [Run("…" * bool(start), "quoted")]
    for letter in GRAPHEME.finditer(whole):
        if start <= letter.start() and letter.end() <= end:
            text = "[.]" if letter.start() in dots else letter[0]
            style: Literal["quoted", "marked"] = "marked" if is_marked[letter.start()] else "quoted"
            runs.append(Run((runs.pop().text if runs[-1].style == style else "") + text, style))
    return [run for run in (*runs, Run("…" * (end < len(whole)), "quoted")) if run.text]


def _trusted_links(reply: Reply) -> list[str]:
    if reply.type == "check":
        return [one.url for one in evidence_of(reply.check)]
    if reply.type == "answer":
        return [reply.url]
    if reply.type == "text":
        chosen = reply.chosen.evidence.url if reply.chosen else ""
        return [*reply.links, chosen, reply.share.url if reply.share else ""]
    return []


def _with_links(text: str, links: Sequence[str]) -> list[Run]:
    """Set the sources' links apart. Any other may be a rumour's, and is made unclickable."""
    pieces = regex.split(r"(\L<links>)(?!\S)", text, links=[*filter(None, links)] or ["\0"])
    runs = (Run(one, "link") if at % 2 else Run(disarmed(one)) for at, one in enumerate(pieces))
    return [run for run in runs if run.text]


def disarmed(text: str) -> str:
    return _DOT_IN_A_HOST.sub("[.]", text)
