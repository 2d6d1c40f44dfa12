"""Places where a message could change, and the changing of it. Offsets are the message's own."""

from collections.abc import Iterable
from dataclasses import dataclass

from claimlight.results import Edit


@dataclass(frozen=True)
class Slot:
    """A piece, and what might stand in its place, likeliest first."""

    start: int
    end: int
    candidates: tuple[str, ...]

    def edit(self, text: str, new: str) -> Edit:
        return Edit(self.start, self.end, text[self.start : self.end], new)

    def overlaps(self, edit: Edit) -> bool:
        return self.start < edit.end and edit.start < self.end


def in_order(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    return tuple(sorted(edits, key=lambda edit: edit.start))


def apply(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """The text between `start` and `end`, with the edits that fall inside it."""
    end = len(text) if end is None else end
    parts = []
    for edit in in_order(edits):
        if start <= edit.start and edit.end <= end:
            parts += [text[start : edit.start], edit.new]
            start = edit.end
    return "".join([*parts, text[start:end]])
