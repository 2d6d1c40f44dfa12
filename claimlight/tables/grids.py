"""Read a text file as a grid of cells, one row at a time."""

import csv
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import regex

from claimlight.tables.cells import trimmed, unguard

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"
SAMPLE_ROWS = 50
MAX_CELL_LENGTH = 2**24
# As many as Excel has.
MAX_COLUMNS = 16_384

STRAY_QUOTE = "it has a stray or unclosed quote"
NOT_UTF8 = "it is not UTF-8 text; save the file as UTF-8 or as .xlsx"
TOO_MANY_COLUMNS = f"it has more than {MAX_COLUMNS:,} columns"

_SURROGATE = regex.compile(r"\p{Cs}")
_SEPARATOR_HINT = regex.compile(r"sep=.\n")


@dataclass(frozen=True)
class RawRow:
    """A row's cells up to the last filled one. With a `fault`, they are only a guess.

    `place` numbers it as a spreadsheet does: "row 7". `size` counts its empty cells too.
    """

    place: str
    cells: Sequence[Any]
    size: int
    fault: str = ""


@dataclass(frozen=True)
class Grid:
    """A sheet, or a text file cut at one separator. `rows` reads its filled rows afresh."""

    rows: Callable[[], Iterator[RawRow]]
    is_delimited: bool = False

    @cached_property
    def top(self) -> list[RawRow]:
        return list(islice(self.rows(), SAMPLE_ROWS))


def open_text(path: Path) -> TextIO:
    """Open UTF-8 text. Any other byte becomes a surrogate, so that it costs only its own line."""
    return path.open(encoding="utf-8-sig", errors="surrogateescape")


def is_undecoded(text: str) -> bool:
    return bool(_SURROGATE.search(text))


def delimited(path: Path, separator: str) -> Grid:
    return Grid(partial(_csv_rows, path, separator), is_delimited=True)


def _csv_rows(path: Path, separator: str) -> Iterator[RawRow]:
    """Parse row by row. A stray quote costs one line: those that it swallowed are read again."""
    csv.field_size_limit(max(MAX_CELL_LENGTH, csv.field_size_limit()))
    again: deque[str] = deque()
    taken: list[str] = []
    # Backticks alone are the fence around a table that was pasted from a chat.
    number, blank = 0, f"{separator} `\n"

    def take(file: TextIO) -> Iterator[str]:
        nonlocal number
        while text := again.popleft() if again else file.readline():
            number += not taken
            # Empty rows come by the million, and are not worth parsing.
            if taken or text.strip(blank):
                taken.append(text)
                yield text

    with open_text(path) as file:
        # Excel does not show such a first line.
        if not _SEPARATOR_HINT.fullmatch(first := file.readline()):
            again.append(first)
        while True:
            taken.clear()
            reader = csv.reader(take(file), delimiter=separator, skipinitialspace=True, strict=True)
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
            if any(map(is_undecoded, taken)):
                fault = NOT_UTF8
            if len(filled := trimmed(cells)) > MAX_COLUMNS:
                filled, fault = filled[:100], TOO_MANY_COLUMNS
            if filled:
                yield RawRow(f"row {number}", list(map(unguard, filled)), len(cells), fault)
