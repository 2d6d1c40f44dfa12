"""Read the rows under a table's header, wherever the header is and however it is spelled."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from claimlight.errors import InputError
from claimlight.tables.cells import plain_name
from claimlight.tables.grids import SEPARATORS, Grid, is_workbook, separated, sheets

ROWS_ABOVE_HEADER = 50
TOO_WIDE = "it has more cells than the header; put quotes around text that holds the separator"


@dataclass(frozen=True)
class Row:
    """`place` names the row for a person: "line 7"."""

    place: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Columns:
    """The names under which each field may appear, best first, and the fields a table must have."""

    names: Mapping[str, Sequence[str]]
    required: Sequence[str]

    def find(self, header: Iterable[Any]) -> dict[str, int]:
        spelled = [plain_name(cell) for cell in header]
        found = {
            field: next((spelled.index(n) for n in map(plain_name, names) if n in spelled), None)
            for field, names in self.names.items()
        }
        return {field: column for field, column in found.items() if column is not None}

    def is_header(self, cells: Iterable[Any]) -> bool:
        return self.find(cells).keys() >= set(self.required)

    def pick(self, record: Mapping[str, Any]) -> dict[str, Any]:
        values = list(record.values())
        return {field: values[column] for field, column in self.find(record).items()}


def read_table(path: Path, columns: Columns) -> list[Row]:
    """Every sheet that has the header. The separator is the one under which the header appears."""
    is_csv = not is_workbook(path)
    grids = [separated(path, one, one != "\t") for one in SEPARATORS] if is_csv else sheets(path)
    tables = [grid for grid in grids if _has_header(grid, columns)][: 1 if is_csv else None]
    if not tables:
        raise InputError(f"{path} has no header row with the columns {', '.join(columns.required)}")
    return [row for grid in tables for row in _under_header(grid, columns, is_csv)]


def _has_header(grid: Grid, columns: Columns) -> bool:
    return any(columns.is_header(line.cells) for line in islice(grid(), ROWS_ABOVE_HEADER))


def _under_header(grid: Grid, columns: Columns, is_csv: bool) -> Iterator[Row]:
    found: dict[str, int] = {}
    for line in grid():
        if columns.is_header(cells := line.cells):
            found, width = columns.find(cells), len(cells)
        elif found:
            if fault := line.fault or (TOO_WIDE if is_csv and line.width > width else ""):
                raise InputError(f"{line.place}: {fault}")
            yield Row(
                line.place, {field: cells[at] for field, at in found.items() if at < len(cells)}
            )
