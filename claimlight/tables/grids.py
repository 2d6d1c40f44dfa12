"""Read a text file as a grid of cells, one row at a time."""

import codecs
import csv
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import regex

from claimlight.errors import InputError
from claimlight.tables.cells import trimmed, unguard

UTF8 = "utf-8"
SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"
SAMPLE_ROWS = 50
MAX_CELL_LENGTH = 2**24
# As many as Excel has.
MAX_COLUMNS = 16_384

STRAY_QUOTE = "it has a stray or unclosed quote"
TOO_MANY_COLUMNS = f"it has more than {MAX_COLUMNS:,} columns"

_SURROGATE = regex.compile(r"\p{Cs}")
_SEPARATOR_HINT = regex.compile(r"sep=.\n")


class EncodingError(InputError):
    """A file is not in the encoding that it was read in."""


@dataclass(frozen=True)
class RawRow:
    """A row's cells up to the last filled one. With a `fault`, they are only a guess.

    `place` numbers it as a spreadsheet does: "row 7". `size` counts its empty cells too.
    """

    place: str
    cells: Sequence[Any]
    size: int
    fault: str = ""
    is_hidden: bool = False


@dataclass(frozen=True)
class Grid:
    """A sheet, or a text file cut at one separator. `rows` reads its filled rows afresh."""

    rows: Callable[[], Iterator[RawRow]]
    is_delimited: bool = False
    name: str = ""
    is_hidden: bool = False

    @cached_property
    def top(self) -> list[RawRow]:
        return list(islice(self.rows(), SAMPLE_ROWS))


@contextmanager
def open_text(path: Path, encoding: str = UTF8) -> Iterator[TextIO]:
    """Open text. A byte outside the encoding becomes a surrogate, and costs only its own line."""
    codec = "utf-8-sig" if codec_name(encoding) == UTF8 else encoding
    try:
        with path.open(encoding=codec, errors="surrogateescape") as file:
            yield file
    except UnicodeError as error:
        raise EncodingError(f"{path}: {not_in_encoding(encoding)}") from error


def codec_name(encoding: str) -> str:
    try:
        # Unlike a look-up, this refuses a codec that is not for text, such as base64.
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(
            f'there is no encoding "{encoding}"; the usual ones are utf-8, windows-1252 and gbk'
        ) from error
    return codecs.lookup(encoding).name


def not_in_encoding(encoding: str) -> str:
    if codec_name(encoding) != UTF8:
        return f"it is not {encoding} text; choose another encoding, or save the file as .xlsx"
    return (
        "it is not UTF-8 text; choose its encoding, which from Excel is often windows-1252 or gbk, "
        "or save the file as UTF-8 or as .xlsx"
    )


def is_undecoded(text: str) -> bool:
    return bool(_SURROGATE.search(text))


def delimited(path: Path, separator: str, encoding: str = UTF8) -> Grid:
    return Grid(partial(_csv_rows, path, separator, encoding), is_delimited=True)


def _csv_rows(path: Path, separator: str, encoding: str) -> Iterator[RawRow]:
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

    with open_text(path, encoding) as file:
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
                fault = not_in_encoding(encoding)
            if len(filled := trimmed(cells)) > MAX_COLUMNS:
                filled, fault = filled[:100], TOO_MANY_COLUMNS
            if filled:
                yield RawRow(f"row {number}", list(map(unguard, filled)), len(cells), fault)
