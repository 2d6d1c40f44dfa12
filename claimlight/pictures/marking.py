"""Draw the suspect words' marks on the picture that they were read from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import groupby
from typing import NamedTuple

from PIL import Image, ImageDraw

from claimlight.pictures.lines import Box, PictureText

SHORT_SIDE = 900
LONGEST_SIDE = 16_000
LARGEST_BYTES = 1_000_000
QUALITY = 80


class Style(NamedTuple):
    """A mark for weights above `floor`. A stronger one has a thicker line, not only a redder."""

    floor: float
    tint: str
    line: str
    thickness: int


STYLES = [
    Style(2 / 3, "#ffc2b5", "#a82a1e", 3),
    Style(1 / 3, "#ffdcab", "#a04e00", 2),
    Style(0, "#fff3c9", "#8a6a00", 1),
]


@dataclass(frozen=True)
class MarkedPicture:
    jpeg: bytes
    width: int
    height: int


def marked(picture: Image.Image, read: PictureText, weights: Sequence[float]) -> MarkedPicture:
    """Mark each character of `read.text` by its weight, from 0 to 1."""
    scale = min(1, SHORT_SIDE / min(picture.size), LONGEST_SIDE / max(picture.size))
    while True:
        width, height = (max(1, round(side * scale)) for side in picture.size)
        canvas = picture.resize((width, height), Image.Resampling.BILINEAR)
        canvas.info.clear()
        for box, style in _runs(read, weights):
            _draw(canvas, Box(*(edge * scale for edge in box)), style)
        canvas.save(file := BytesIO(), "JPEG", quality=QUALITY)
        if file.tell() <= LARGEST_BYTES:
            return MarkedPicture(file.getvalue(), width, height)
        scale *= 0.9 * (LARGEST_BYTES / file.tell()) ** 0.5


def _runs(read: PictureText, weights: Sequence[float]) -> Iterator[tuple[Box, Style]]:
    """Yield each stretch of a line that has one style."""
    styles = (next((one for one in STYLES if weight > one.floor), None) for weight in weights)
    pairs = zip(read.boxes, styles, strict=False)
    for style, run in groupby(pairs, lambda pair: pair[0] and pair[1]):
        if isinstance(style, Style):
            yield Box.around(box for box, _ in run if box), style


def _draw(canvas: Image.Image, box: Box, style: Style) -> None:
    ImageDraw.Draw(canvas).rectangle(box, outline=style.line, width=style.thickness)
