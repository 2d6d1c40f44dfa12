"""Draw the suspect words' marks on the picture that they were read from."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from claimlight.pictures.lines import Box, PictureText

SHORT_SIDE = 900
LONGEST_SIDE = 16_000
LARGEST_BYTES = 1_000_000
QUALITY = 80
INK = "#17282c"
# Greys lighter than this become the plain tint.
PAPER_FROM = 230


class Style(NamedTuple):
    """The mark for weights from `floor` up. `dash` is in thicknesses of its underline."""

    floor: float
    tint: str
    line: str
    dash: int


# The widget's three grades: solid, dashed and dotted.
STYLES = [
    Style(0.65, "#ffc2b5", "#a82a1e", LONGEST_SIDE),
    Style(0.35, "#ffdcab", "#a04e00", 3),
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
        plain = picture.resize((width, height), Image.Resampling.BILINEAR)
        canvas = plain.copy()
        canvas.info.clear()
        for box, style in _runs(read, weights):
            _draw(canvas, plain, Box(*(edge * scale for edge in box)), style)
        canvas.save(file := BytesIO(), "JPEG", quality=QUALITY)
        if file.tell() <= LARGEST_BYTES:
            return MarkedPicture(file.getvalue(), width, height)
        scale *= 0.9 * (LARGEST_BYTES / file.tell()) ** 0.5


def _runs(read: PictureText, weights: Sequence[float]) -> list[tuple[Box, Style]]:
    """Find each stretch of one line that has one style."""
    runs: list[tuple[Box, Style]] = []
    previous = None
    for box, weight in zip(read.boxes, weights, strict=False):
        if not box or weight <= 0:
            previous = None
            continue
        style = next(one for one in STYLES if weight >= one.floor)
        if previous and runs[-1][1] == style and _adjoin(previous, box):
            box_of_run, _ = runs.pop()
            runs.append((Box.around([box_of_run, box]), style))
        else:
            runs.append((box, style))
        previous = box
    return runs


def _adjoin(one: Box, other: Box) -> bool:
    return one.is_level_with(other) and one.shared_width(other) > -one.height


def _draw(canvas: Image.Image, plain: Image.Image, box: Box, style: Style) -> None:
    left, top, right, bottom = map(round, box)
    if right <= left or bottom <= top:
        return
    words = ImageOps.autocontrast(plain.crop((left, top, right, bottom)).convert("L"), cutoff=1)
    # A wash of colour is lost on a dark ground, so words lighter than their edges are made dark.
    greys = np.asarray(words)
    if greys.mean() > greys[[0, -1]].mean():
        words = ImageOps.invert(words)
    canvas.paste(ImageOps.colorize(words, INK, style.tint, whitepoint=PAPER_FROM), (left, top))
    thickness, pen = max(2, min(words.size) // 10), ImageDraw.Draw(canvas)
    for start in range(left, right, (style.dash + 1) * thickness):
        end = min(start + style.dash * thickness, right)
        pen.rectangle((start, bottom - thickness, end - 1, bottom - 1), fill=style.line)
