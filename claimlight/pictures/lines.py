"""A line of text in a picture, and where its characters are."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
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
    """`boxes` has one for each character. `size` is the line's height, however it slants.

    The `box` of a vertical line is turned a quarter, so that columns lie like rows.
    """

    text: str
    boxes: tuple[Box, ...]
    box: Box
    size: float
    is_vertical: bool = False

    def is_above(self, other: "Line", gap: float = 0.6) -> bool:
        """Whether `other` comes next underneath, at most `gap` lines away."""
        size = min(self.size, other.size)
        return (
            other.box.middle - self.box.middle > size / 2
            and other.box.top - self.box.bottom < gap * size
            and self.box.shared_width(other.box) > 0
        )

    def is_beside(self, other: "Line", gap: float = 1.2) -> bool:
        size = min(self.size, other.size)
        return self.box.is_level_with(other.box) and -self.box.shared_width(other.box) < gap * size

    def cut(self, end: int) -> "Line":
        box = self.box._replace(right=self.boxes[end - 1].right)
        return replace(self, text=self.text[:end], boxes=self.boxes[:end], box=box)


@dataclass(frozen=True)
class PictureText:
    """What a picture says. `boxes[i]` surrounds `text[i]`, and is None between two lines."""

    text: str = ""
    boxes: tuple[Box | None, ...] = ()
