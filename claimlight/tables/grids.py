"""A CSV file or a workbook as lines of cells, read one at a time. Empty lines are left out."""

import csv
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TextIO
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile
from zlib import error as ZlibError

import regex
from openpyxl import load_workbook

from claimlight.errors import InputError
from claimlight.tables.cells import filled_width, unguard

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
STRAY_QUOTE = "it has a stray or unclosed quote"
NOT_UTF8 = "it is not UTF-8 text; save the file as UTF-8 or as .xlsx"
LONGEST_CELL = 2**24

_SURROGATE = regex.compile(r"\p{Cs}")
# How a workbook spells a control character. Other look-alikes, as in links, are left alone.
_ESCAPE = regex.compile(r"_x(00[01][\dA-F]|005F)_")


@dataclass(frozen=True)
class Line:
    """`place` names it for a person: "line 7". With a `fault`, its cells are only a guess."""

    place: str
    cells: Sequence[Any]
    fault: str = ""

    @property
    def width(self) -> int:
        return filled_width(self.cells)


# Reads the lines afresh on each call.
Grid = Callable[[], Iterator[Line]]


def open_text(path: Path) -> TextIO:
    """A byte that is not UTF-8 becomes a surrogate, so that it costs only its own line."""
    return path.open(encoding="utf-8-sig", errors="surrogateescape")


def is_undecoded(text: str) -> bool:
    return bool(_SURROGATE.search(text))


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def separated(path: Path, separator: str, strict: bool = True) -> Grid:
    """Unless `strict`, a stray quote is dropped, or takes in the lines after it."""
    return lambda: (line for line in _csv_lines(path, separator, strict) if line.width)


def sheets(path: Path) -> list[Grid]:
    with _workbook(path) as workbook:
        return [partial(_sheet_lines, path, sheet.title) for sheet in workbook.worksheets]


def _csv_lines(path: Path, separator: str, strict: bool) -> Iterator[Line]:
    """A stray quote costs one line: the lines that it swallowed are read again."""
    csv.field_size_limit(max(LONGEST_CELL, csv.field_size_limit()))
    again: deque[str] = deque()
    taken: list[str] = []

    def take(file: TextIO) -> Iterator[str]:
        while text := again.popleft() if again else file.readline():
            taken.append(text)
            yield text

    number = 1
    with open_text(path) as file:
        while True:
            reader = csv.reader(
                take(file), delimiter=separator, skipinitialspace=True, strict=strict
            )
            try:
                cells, fault = next(reader), ""
            except StopIteration:
                return
            except csv.Error:
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
                # Most programs that write tabs, or one column, leave quotes as they are.
                cells = taken[0].rstrip("\n").split(separator)
                fault = "" if separator in ("\t", NO_SEPARATOR) else STRAY_QUOTE
            fault = NOT_UTF8 if any(map(is_undecoded, taken)) else fault
            yield Line(f"line {number}", [unguard(cell) for cell in cells], fault)
            number += len(taken)
            taken.clear()


def _sheet_lines(path: Path, title: str) -> Iterator[Line]:
    with _workbook(path) as workbook:
        label = f"sheet {title}, row" if len(workbook.worksheets) > 1 else "row"
        # Some programs state a sheet's size wrongly.
        workbook[title].reset_dimensions()
        for number, cells in enumerate(workbook[title].iter_rows(values_only=True), start=1):
            values = [_unescaped(cell) if isinstance(cell, str) else cell for cell in cells]
            if (line := Line(f"{label} {number}", values)).width:
                yield line


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    try:
        with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
            yield workbook
    except (BadZipFile, KeyError, OSError, ParseError, ValueError, ZlibError) as error:
        raise InputError(f"{path} is not an Excel workbook that can be opened") from error
