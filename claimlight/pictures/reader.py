"""Read the message in a picture."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from PIL import Image

from claimlight.pictures.furniture import without_furniture
from claimlight.pictures.layout import in_reading_order
from claimlight.pictures.lines import Box, Line, PictureText
from claimlight.pictures.networks import LINE_HEIGHT, Corners, Detector, Recogniser
from claimlight.text.validation import MAX_CHARACTERS

__all__ = ["PictureReader", "PictureText"]

# Lines are looked for at these sizes, in pixels. A phone's text is large for its width.
SHORT_SIDE, PHONE_WIDTH, WIDEST = 736, 544, 1600
TALL = 1.7
MOST_ENLARGED = 2

LOWEST_SCORE = 0.5
WIDEST_LINE = 100 * LINE_HEIGHT
# In UTF-8, so three Latin letters or one Chinese character are too few.
FEWEST_BYTES = 4


class PictureReader:
    """Finds and spells a picture's text. One can be shared between threads."""

    def __init__(self) -> None:
        self._detect, self._recognise = Detector(), Recogniser()

    def __call__(self, picture: Image.Image) -> PictureText:
        """Read an RGB picture, such as `open_picture` returns."""
        outlines = self._detect(picture, _scale(*picture.size))
        lines = [line for corners in outlines if (line := self._line(picture, corners))]
        read = in_reading_order(without_furniture(lines, picture))
        if len("".join(filter(str.isalpha, read.text)).encode()) < FEWEST_BYTES:
            return PictureText()
        return PictureText(read.text[:MAX_CHARACTERS], read.boxes[:MAX_CHARACTERS])

    def _line(self, picture: Image.Image, corners: Corners) -> Line | None:
        length, size = (float(np.linalg.norm(corners[one] - corners[0])) for one in (1, 3))
        is_vertical = size > 2 * length
        if is_vertical:
            corners, length, size = np.roll(corners, -1, axis=0), size, length
        quad = corners[[0, 3, 2, 1]].ravel().tolist()
        straight = picture.transform(
            (round(length), round(size)), Image.Transform.QUAD, quad, Image.Resampling.BILINEAR
        )
        width = int(np.clip(LINE_HEIGHT * length / size, LINE_HEIGHT // 2, WIDEST_LINE))
        text, middles, score = self._recognise(straight.resize((width, LINE_HEIGHT)))
        if score < LOWEST_SCORE or not text.strip():
            return None
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        text = text[start:end]
        boxes = _slices(corners, [0, *_edges(text, middles[start:end]), 1])
        box = Box.around(boxes)
        if is_vertical:
            box = Box(box.top, -box.right, box.bottom, -box.left)
        return Line(text, boxes, box, size, is_vertical)


def _scale(width: int, height: int) -> float:
    if height >= TALL * width:
        return min(1, PHONE_WIDTH / width)
    return min(MOST_ENLARGED, SHORT_SIDE / min(width, height), WIDEST / width)


def _edges(text: str, middles: list[float]) -> Iterator[float]:
    """Yield where each character meets the next. A space is shared out to the words beside it."""
    for (char, middle), (following, its_middle) in pairwise(zip(text, middles, strict=True)):
        if " " in (char, following):
            yield middle if char == " " else its_middle
        else:
            yield (middle + its_middle) / 2


def _slices(corners: Corners, edges: list[float]) -> tuple[Box, ...]:
    """Cut an outline into boxes, at these shares of its length."""
    start, end = corners[[0, 3]], corners[[1, 2]]
    cuts = [start + share * (end - start) for share in edges]
    pieces = (np.concatenate(pair) for pair in pairwise(cuts))
    return tuple(Box(*one.min(axis=0).tolist(), *one.max(axis=0).tolist()) for one in pieces)
