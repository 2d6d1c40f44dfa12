"""Read the sheets of an Excel workbook as grids."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile
from zlib import error as ZlibError

from openpyxl import load_workbook

from claimlight.errors import InputError
from claimlight.tables.cells import trimmed
from claimlight.tables.grids import MAX_COLUMNS, TOO_MANY_COLUMNS, Grid, RawRow
from claimlight.tables.marks import Marks, read_marks

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
# As many as Excel has.
MAX_ROWS = 1_048_576
MAX_EMPTY_CELLS = 1_000_000

# How a workbook spells a control character. Other look-alikes, as in links, are left alone.
_ESCAPE = re.compile(r"_x(00[01][\dA-F]|005F)_")
# An empty cell or row can go where the next one states its own position.
_SPARE_CELL = re.compile(rb'<c r="[^<>]*+>(?:(?<=/>)|</c>)(?=\s*+(?:<c r=|</row>))')
_SPARE_ROW = re.compile(rb'<row r="[^<>]*+>(?:(?<=/>)|\s*+</row>)(?=\s*+(?:<row r=|</sheetData>))')
_EMPTY_CELL = re.compile(rb"<(?:\w++:)?c\b[^<>]*+>(?:(?<=/>)|</)")
_DAMAGE = (
    *(BadZipFile, EOFError, OSError, RuntimeError, SyntaxError, ZlibError),
    *(AttributeError, KeyError, OverflowError, TypeError, ValueError),
)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def sheets(path: Path, with_marks: bool = False) -> list[Grid]:
    """Open a workbook, and return those of its sheets that hold anything.

    `with_marks`, cells keep their hyperlinks, and rows tell whether they are hidden.
    """
    grids = []
    with _reporting_damage(path):
        copy = _compacted(path)
        found = load_workbook(copy, read_only=True, data_only=True).worksheets
        for sheet in found:
            marks = read_marks(ZipFile(copy), sheet._worksheet_path) if with_marks else Marks()
            label = f"sheet {sheet.title}, row" if found[1:] else "row"
            rows = partial(_rows, path, sheet, label, marks)
            grids.append(Grid(rows, name=sheet.title, is_hidden=sheet.sheet_state != "visible"))
    return [grid for grid in grids if grid.top]


def _compacted(path: Path) -> BytesIO:
    """Copy a workbook without the cells that hold only formatting.

    Colouring whole columns can leave millions, which would take openpyxl minutes.
    """
    copy, empty_cells = BytesIO(), 0
    with ZipFile(path) as source, ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as target:
        for name in dict.fromkeys(source.namelist()):
            with source.open(name) as old, target.open(name, "w") as new:
                while chunk := old.read(2**22):
                    if "worksheets/" in name:
                        chunk = _SPARE_ROW.sub(b"", _SPARE_CELL.sub(b"", chunk))
                        empty_cells += len(_EMPTY_CELL.findall(chunk))
                        if any(row.count(b"</c>") > MAX_COLUMNS for row in chunk.split(b"</row>")):
                            raise InputError(f"{path}: {TOO_MANY_COLUMNS}")
                    if empty_cells >= MAX_EMPTY_CELLS:
                        raise InputError(
                            f"{path} has {MAX_EMPTY_CELLS:,} empty cells or more; "
                            "save it again in a spreadsheet, or as CSV"
                        )
                    new.write(chunk)
    return copy


def _rows(path: Path, sheet: Any, label: str, marks: Marks) -> Iterator[RawRow]:
    # Some programs state a sheet's size wrongly.
    sheet.reset_dimensions()
    with _reporting_damage(path):
        for number, cells in enumerate(sheet.iter_rows(values_only=True), start=1):
            if number > MAX_ROWS:
                raise InputError(f"{path} has a row beyond Excel's last, number {MAX_ROWS:,}")
            if len(cells) > MAX_COLUMNS:
                raise InputError(f"{label} {number}: {TOO_MANY_COLUMNS}")
            values = [_unescaped(one) if isinstance(one, str) else one for one in trimmed(cells)]
            if filled := trimmed(marks.linked(number, values)):
                is_hidden = number in marks.hidden
                yield RawRow(f"{label} {number}", filled, len(cells), is_hidden=is_hidden)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    """Turn what openpyxl raises on a damaged file into an InputError."""
    try:
        yield
    except InputError:
        raise
    except IndexError as error:
        raise InputError(f"{path} is damaged: a shared string or a style is missing") from error
    except _DAMAGE as error:
        raise InputError(f"{path} is not an Excel workbook that can be opened") from error
