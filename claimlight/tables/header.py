"""Find a table's separator and header, and read the rows under it."""

import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import regex

from claimlight.errors import InputError
from claimlight.tables.cells import cell_text, is_filled
from claimlight.tables.columns import Columns
from claimlight.tables.grids import (
    NO_SEPARATOR,
    SEPARATORS,
    TOO_MANY_COLUMNS,
    UTF8,
    Grid,
    RawRow,
    delimited,
)

# Above a lone column's heading, more rows than this are data and not a title.
MAX_TITLE_ROWS = 5
TOO_WIDE = "it has more cells than the header; put quotes around text that holds the separator"

# Three words, or five Chinese characters.
_SENTENCE = regex.compile(r"\p{L}\S{0,3}\s++\S++\s++\S|\p{Han}{5}")
_ONE_WORD = regex.compile(r"[A-Za-z_\d]+")


@dataclass(frozen=True)
class Row:
    """A row's values by name, and its place for a person: "row 7". A `fault` makes it unusable."""

    place: str
    values: dict[str, Any]
    fault: str = ""
    is_hidden: bool = False


@dataclass(frozen=True)
class Header:
    """A grid's header row, which `is_named` if it has the required `columns`.

    `at` counts the filled rows above it. It is None where a lone column has no heading.
    """

    grid: Grid
    columns: Columns
    at: int | None = None
    is_named: bool = False

    @property
    def row(self) -> RawRow:
        return RawRow("", ["text"], 1) if self.at is None else self.grid.top[self.at]

    @property
    def sample(self) -> list[RawRow]:
        return self.grid.top[0 if self.at is None else self.at + 1 :]

    def names(self) -> list[str]:
        if self.row.fault == TOO_MANY_COLUMNS:
            raise InputError(f"{self.row.place}: {TOO_MANY_COLUMNS}")
        return distinct_names(self.row.cells)

    def rows(self) -> Iterator[Row]:
        """Read the rows below. Joined files have the header again, perhaps in another order."""
        header, names = self.row, self.names()
        own = _spelled(header.cells)
        own_names = dict(zip(own, names, strict=True))
        for row in islice(self.grid.rows(), 0 if self.at is None else self.at + 1, None):
            width = len(row.cells)
            if width == len(own) and sorted(again := _spelled(row.cells)) == sorted(own):
                header = row
                names = self.names() if again == own else distinct_names(map(own_names.get, again))
            elif self.columns.is_surely_header(row.cells):
                header, names = row, distinct_names(row.cells)
            else:
                if width > len(names):
                    names = distinct_names([*names, *[""] * (width - len(names))])
                values = dict.fromkeys(names[: max(width, len(header.cells))])
                values.update(zip(names, row.cells, strict=False))
                is_split = self.grid.is_delimited and width > header.size
                fault = row.fault or (TOO_WIDE if is_split else "")
                yield Row(row.place, values, fault, row.is_hidden)


def csv_header(path: Path, columns: Columns, encoding: str = UTF8) -> Header:
    """Find a text file's header, under the separator that shows it or cuts most rows alike."""

    def fit(grid: Grid) -> tuple[bool, float]:
        return any(columns.is_surely_header(row.cells) for row in grid.top), _regularity(grid)

    grids = (delimited(path, one, encoding) for one in SEPARATORS)
    header = find_header(max(grids, key=fit), columns)
    if header.row.size > 1 and (header.is_named or _regularity(header.grid) >= 0.5):
        return header
    # A lone column's commas are its own, whether or not they are in quotes.
    return find_header(delimited(path, NO_SEPARATOR, encoding), columns)


def find_header(grid: Grid, columns: Columns) -> Header:
    """Find the first row that names the columns, or else the first that is as wide as most are."""
    top = grid.top
    naming = [at for at in range(len(top)) if _names_the_columns(top, at, columns)]
    # A name alone in its row is a title, if a row of several names follows.
    for at in sorted(naming, key=lambda at: _filled(top[at]) == 1):
        if _filled(top[at]) > 1 or not any(map(_is_several_names, top[at + 1 : at + 2])):
            return Header(grid, columns, at, is_named=True)
    width = statistics.mode([len(row.cells) for row in top] or [1])
    for at, row in enumerate(top):
        if len(row.cells) >= width:
            is_heading = len(row.cells) > 1 or _ONE_WORD.fullmatch(cell_text(row.cells[0]).strip())
            return Header(grid, columns, at if is_heading else None)
    return Header(grid, columns)


def distinct_names(cells: Iterable[Any]) -> list[str]:
    """Name every column, adding its number where the heading is empty or taken."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, start=1):
        name = cell_text(cell).strip()
        while not name or name in names:
            name = f"{name or 'column'} {number}"
        names[name] = None
    return list(names)


def holds_sentences(rows: Sequence[Sequence[Any]], at: int) -> bool:
    """Tell whether at least half of a column's filled cells are sentences."""
    cells = [str(row[at]) for row in rows if at < len(row) and is_filled(row[at])]
    return 2 * sum(bool(_SENTENCE.search(cell)) for cell in cells) >= len(cells) > 0


def is_statement(text: str) -> bool:
    """Tell a sentence from a heading, which on a form may be a question."""
    return bool(_SENTENCE.search(text)) and not text.rstrip().endswith(("?", "？"))


def _names_the_columns(top: Sequence[RawRow], at: int, columns: Columns) -> bool:
    """Tell a header from a row of data that says "text" or "tweet", with no sentences under it."""
    row, below = top[at], [one.cells for one in top[at + 1 :]]
    named = columns.positions(row.cells)
    if not named or (_filled(row) == 1 and at > MAX_TITLE_ROWS):
        return False
    return (
        columns.is_surely_header(row.cells)
        or all(len(above.cells) < len(row.cells) for above in top[:at])
        or any(holds_sentences(below, place) for place in named)
    )


def _is_several_names(row: RawRow) -> bool:
    return _filled(row) > 1 and not any(is_statement(cell_text(cell)) for cell in row.cells)


def _regularity(grid: Grid) -> float:
    """Measure the share of rows that have the commonest number of cells, other than one."""
    sizes = Counter(row.size for row in grid.top if row.size > 1)
    return max(sizes.values(), default=0) / max(len(grid.top), 1)


def _filled(row: RawRow) -> int:
    return sum(map(is_filled, row.cells))


def _spelled(cells: Sequence[Any]) -> list[str]:
    return [cell_text(cell).strip(' "\ufeff').casefold() for cell in cells]
