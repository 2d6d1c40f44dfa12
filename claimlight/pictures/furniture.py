"""Leave out what an app draws around a message: clocks, names, labels and buttons.

Losing a word of the claim is worse than keeping a name. So a line goes only if it is small, stands
apart from running text, and has the form or the place of furniture.
"""

from collections.abc import Sequence
from functools import cache, partial
from math import dist
from typing import NamedTuple

import numpy as np
import regex
from PIL import Image

from claimlight.pictures.lines import Box, Line

# As shares of the picture's shorter side.
LARGEST, LARGEST_NAME = 0.085, 0.065
STATUS_BAR, HEADER, INPUT_BAR, WIDEST_TITLE = 0.12, 0.25, 0.25, 0.65
PHONE_SHAPE = 1.7
# Distances in RGB.
OTHER_INK, OTHER_PAPER = 60, 20

_pattern = partial(regex.compile, flags=regex.IGNORECASE)
_TIME = r"(?:[上下中]午|[早晚]上|凌晨)?\s?[012]?\d[:：][0-5]\d(?:\s?[ap]\.?m\.?)?"
_TICKS = r"[\s✓√✔/vw]{0,4}"
_MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = (
    rf"today|yesterday|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
    rf"|[今昨前]天|(?:星期|[周週])?[一二三四五六日天](?=\W|$)|(?:\d{{4}}年)?\d\d?月\d\d?日"
    rf"|\d{{1,4}}[/.-]\d\d?[/.-]\d{{1,4}}|\d\d?/\d\d?(?=\s?[(（])"
    rf"|(?:{_MONTH}\s?\d\d?|\d\d?\s?{_MONTH})(?:,?\s?\d{{4}})?"
)
_AGE = r"\d\d?\s?(?:[mhdw]|(?:min|minute|hr|hour|day)s?\sago|(?:分[钟鐘]|小[时時]|天)前)"
_NUMBER = r"\d{1,4}(?:[.,]\d{1,3})?\s?[km万萬]?"
_ACT = (
    r"(?:like|comment|share|re(?:tweet|post)|quote|view|bookmark)s?|repl(?:y|ies)"
    r"|[点點按]?[赞讚]|[评評][论論]|留言|分享|[转轉][发發]"
)
_MARK = r"forwarded(?:\smany\stimes)?|已?(?:多次)?[转轉][发發傳寄](?:多次)?|已[读讀]\s?\d*"
_HANDLE = r"@[a-z\d_]{2,30}"
_COUNT = rf"{_NUMBER}\s?[个個則则次条]?(?:{_ACT})|(?:{_ACT})\s?{_NUMBER}"
_BUTTON = r"(?:type\sa\s|text\s|i)?message|send|aa|按住\s?[说說][话話]|(?:[输輸]入)?(?:訊息|消息)"


def _made_of(*parts: str) -> regex.Pattern[str]:
    return _pattern(rf"\W*+(?:(?:{'|'.join(parts)})\W*+){{1,8}}")


_CLOCK = _pattern(_TIME)
_STAMP_AT_END = _pattern(rf"\s*(?:edited\s)?{_TIME}{_TICKS}$")
# These show that the picture is of an app. The labels count only in such a picture.
_STAMP = _made_of(
    rf"(?:(?:{_DAY}|read|edited|at)\W*){{0,3}}{_TIME}{_TICKS}(?:\W*(?:{_DAY}))?", _MARK, _COUNT
)
_BYLINE = _pattern(
    rf"(?:[\w .]{{0,30}}\W*{_HANDLE}\s?[·•.-]\s?(?:{_AGE}|{_DAY})|{_HANDLE}|{_AGE})\W*"
)
_LABEL = _made_of(_DAY, _ACT, r"read(?:\sby)?|delivered|follow")
_INPUT = _pattern(rf".?\s?(?:{_BUTTON})\W*")
_ICON = _pattern(rf"[^\w\p{{Sc}}]*(?:\w?|{_NUMBER})[^\w%]*")
_NAME = regex.compile(
    r"[~\s]*(?:\+\d[\d\s()-]{6,}|\p{Han}[\w\s]{0,5}|(?:Dr\.\s?)?(?:\p{Lu}[\p{L}'’-]*+\s?){1,3})"
    r"(?:\s*\+\d[\d\s()-]{6,})?"
)
# Whatever denies or rates a claim is never left out.
_RULING = _pattern(
    r"\b(?:not?|never|false|fake|hoax|myth|scam|misleading|(?:un)?true|wrong)\b|n['’]t\b"
    r"|[不没沒别別勿假谣謠错錯]|[诈詐][骗騙]"
)


class Colours(NamedTuple):
    ink: list[float]
    paper: list[float]


def without_furniture(lines: Sequence[Line], picture: Image.Image) -> list[Line]:
    screen = _Screen(lines, picture)
    return [screen.without_stamp(line) for line in lines if not screen.is_furniture(line)]


class _Screen:
    def __init__(self, lines: Sequence[Line], picture: Image.Image) -> None:
        self._lines = [line for line in lines if not line.is_vertical]
        self._unit, self._height = min(picture.size), picture.height
        self._colours = cache(partial(_colours, picture))
        small = [line for line in self._lines if self._is_small(line)]
        self._stamps = [
            line
            for line in small
            if (_STAMP.fullmatch(line.text) or _BYLINE.fullmatch(line.text))
            and not self._is_running_text(line)
        ]
        clocks = (one for one in small if self._is_status_clock(one))
        self._clock = next(clocks, None) if picture.height > PHONE_SHAPE * picture.width else None
        self._is_app = bool(self._clock or self._stamps or any(map(self._stamp_start, small)))

    def is_furniture(self, line: Line) -> bool:
        if not self._is_app or not self._is_small(line) or _RULING.search(line.text):
            return False
        if line in self._stamps or self._is_in_header(line):
            return True
        is_low = line.box.top > self._height - INPUT_BAR * self._unit
        return bool(
            _LABEL.fullmatch(line.text)
            or _ICON.fullmatch(line.text)
            or (is_low and _INPUT.fullmatch(line.text))
            or self._is_sender(line)
        ) and not self._is_running_text(line)

    def without_stamp(self, line: Line) -> Line:
        """Cut off the faint time that ends a bubble's last line."""
        start = self._stamp_start(line)
        return line.cut(start) if start else line

    def _stamp_start(self, line: Line) -> int:
        stamp = _STAMP_AT_END.search(line.text)
        if not stamp or not (start := stamp.start()) or _STAMP.fullmatch(line.text):
            return 0
        clock = _CLOCK.search(line.text, start) or stamp
        # The first and last characters' boxes may reach into the words or the ticks.
        parts = line.boxes[:start], line.boxes[clock.start() + 1 : clock.end() - 1]
        words, time = (self._colours(Box.around(part)).ink for part in parts)
        return start if dist(words, time) > OTHER_INK else 0

    def _is_small(self, line: Line) -> bool:
        return not line.is_vertical and line.size < LARGEST * self._unit

    def _is_status_clock(self, line: Line) -> bool:
        """Whether it is a clock at the very top: at the left, or with indicators beside it."""
        level = [one for one in self._lines if one.box.is_level_with(line.box)]
        return (
            line.box.bottom < STATUS_BAR * self._unit
            and bool(_CLOCK.search(line.text))
            and all(one.box.width < self._unit / 2.5 for one in level)
            and (line.box.left < self._unit / 5 or len(level) > 1)
        )

    def _is_in_header(self, line: Line) -> bool:
        def fits(one: Line) -> bool:
            return one.box.middle < HEADER * self._unit and one.box.width < widest

        widest = WIDEST_TITLE * self._unit
        return bool(self._clock) and fits(line) and all(map(fits, self._neighbours(line)))

    def _is_sender(self, line: Line) -> bool:
        """Whether it is a name: by a handle, or over a message and in other colours than it."""
        is_loud = line.size > LARGEST_NAME * self._unit or line.text.isupper()
        if is_loud or not _NAME.fullmatch(line.text):
            return False
        bylines = (one for one in self._stamps if _BYLINE.fullmatch(one.text))
        return any(line.is_above(one) or line.is_beside(one) for one in bylines) or any(
            line.is_above(one, gap=1.5)
            and -line.size / 2 < one.box.left - line.box.left < 1.5 * line.size
            and line.size < 1.15 * one.size
            and not (_CLOCK.search(one.text) and one in self._stamps)
            and not self._look_alike(line, one)
            for one in self._lines
        )

    def _is_running_text(self, line: Line) -> bool:
        """Whether it touches ordinary words, directly or through other lines like itself."""
        kinds = [_STAMP, _BYLINE, _LABEL, _ICON]
        # Compression can leave "Forwarded" much the colour of the name above it.
        if _pattern(_MARK).search(line.text):
            kinds.append(_NAME)
        reached = [line]
        for one in reached:
            if one is not line and not any(kind.fullmatch(one.text) for kind in kinds):
                return True
            reached += [other for other in self._neighbours(one) if other not in reached]
        return False

    def _neighbours(self, line: Line) -> list[Line]:
        """Return the lines that touch this one and have its colours."""
        return [
            one
            for one in self._lines
            if one is not line
            and (one.is_above(line) or line.is_above(one) or line.is_beside(one))
            and self._look_alike(line, one)
        ]

    def _look_alike(self, line: Line, other: Line) -> bool:
        one, two = self._colours(line.box), self._colours(other.box)
        return dist(one.ink, two.ink) < OTHER_INK and dist(one.paper, two.paper) < OTHER_PAPER


def _colours(picture: Image.Image, box: Box) -> Colours:
    """Take the commonest colour for the paper, and those furthest from it for the ink."""
    area = picture.crop((box.left, box.top, box.right + 1, box.bottom + 1))
    pixels = np.asarray(area, dtype=np.float32).reshape(-1, 3)
    paper = np.median(pixels, axis=0)
    distances = np.linalg.norm(pixels - paper, axis=1)
    ink = pixels[distances >= 0.85 * distances.max()].mean(axis=0)
    return Colours(ink.tolist(), paper.tolist())
