"""Put lines in reading order, and join those that a paragraph was wrapped into."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from claimlight.pictures.lines import Box, Line, PictureText
from claimlight.text.cleaning import LINK

# Lines of one paragraph differ in height by less than this factor.
SAME_SIZE = 1.7

_WIDE = r"[\p{Han}\u3000-\u303f\uff00-\uffef]"
_FIRST_WORD = regex.compile(rf"{_WIDE}\p{{P}}*|(?:(?!{_WIDE})\S)+")
_ENDS_IN_LINK = regex.compile(rf"(?:{LINK}|https?:/*)$", regex.IGNORECASE)
_REST_OF_LINK = regex.compile(r"(?!https?:)(?:[!-~]*(?:[/=_%]|[a-z][A-Z\d]|\d[a-zA-Z])|\d+\.[a-z])")

Block = list[Line]


def in_reading_order(lines: Sequence[Line]) -> PictureText:
    """Read rows from the top left, and then any columns from the top right."""
    text, boxes = "", list[Box | None]()
    for is_vertical in (False, True):
        rows = _rows([line for line in lines if line.is_vertical == is_vertical])
        for block in _ordered(_blocks(rows)):
            for joint, line in zip(["\n" if text else "", *_joints(block)], block, strict=True):
                text += joint + line.text
                boxes += [None] * len(joint) + list(line.boxes)
    return PictureText(text, tuple(boxes))


def _rows(lines: Sequence[Line]) -> list[Line]:
    """Join the pieces of a line that was found in several."""
    rows: list[Line] = []
    for line in sorted(lines, key=lambda one: one.box.left):
        for index, row in enumerate(rows):
            if row.is_beside(line) and _is_same_size(row, line):
                space = _space(row.text, line.text)
                rows[index] = replace(
                    row,
                    text=row.text + space + line.text,
                    boxes=row.boxes + row.boxes[-1:] * len(space) + line.boxes,
                    box=Box.around([row.box, line.box]),
                )
                break
        else:
            rows.append(line)
    return rows


def _blocks(rows: Sequence[Line]) -> list[Block]:
    """Gather the lines that stand close under one another, as in a bubble."""
    blocks: list[Block] = []
    for row in sorted(rows, key=lambda one: one.box.middle):
        above = (one for one in blocks if one[-1].is_above(row) and _is_same_size(one[-1], row))
        if block := next(above, None):
            block.append(row)
        else:
            blocks.append([row])
    return blocks


def _ordered(blocks: Sequence[Block]) -> Iterator[Block]:
    """Go down the picture, and from left to right among blocks that stand side by side."""
    bands: list[list[Block]] = []
    for block in blocks:
        if bands and all(_is_side_by_side(one, block) for one in bands[-1]):
            bands[-1].append(block)
        else:
            bands.append([block])
    for band in bands:
        yield from sorted(band, key=lambda one: _around(one).left)


def _joints(block: Block) -> Iterator[str]:
    """Yield what stands between each line and the next."""
    whole, text = _around(block), block[0].text
    for line, following in pairwise(block):
        word = _FIRST_WORD.match(following.text)
        first = word[0] if word else following.text
        room = whole.right - line.box.right
        is_flush = max(line.box.left, following.box.left) - whole.left < line.size / 2
        needed = following.box.width * len(first) / len(following.text)
        if is_flush and room > 1.3 * needed + line.size / 3 and not first[0].islower():
            joint = "\n"
        elif _ENDS_IN_LINK.search(text) and _REST_OF_LINK.match(first):
            joint = ""
        else:
            joint = _space(line.text, following.text)
        yield joint
        text = (text + joint + following.text).rsplit(maxsplit=1)[-1]


def _space(before: str, after: str) -> str:
    return "" if regex.search(_WIDE, before[-1] + after[0]) or before[-1] == "-" else " "


def _around(block: Block) -> Box:
    return Box.around(line.box for line in block)


def _is_side_by_side(block: Block, other: Block) -> bool:
    one, two = _around(block), _around(other)
    return one.is_level_with(two) and one.shared_width(two) <= 0


def _is_same_size(line: Line, other: Line) -> bool:
    return max(line.size, other.size) < SAME_SIZE * min(line.size, other.size)
