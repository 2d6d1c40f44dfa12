"""A line of text in a picture, and where its characters are."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle, in pixels."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Box") -> float:
        """How far the two overlap from left to right; a gap is negative."""
        return min(self.right, other.right) - max(self.left, other.left)

    def is_level_with(self, other: "Box") -> bool:
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return shared > min(self.height, other.height) / 2


@dataclass(frozen=True)
class Line:
    """`boxes` has one for each character. `size` is the line's height, however it slants."""

    text: str
    boxes: tuple[Box, ...]
    box: Box
    size: float


@dataclass(frozen=True)
class PictureText:
    """What a picture says. `boxes[i]` surrounds `text[i]`, and is None between two lines."""

    text: str = ""
    boxes: tuple[Box | None, ...] = ()
