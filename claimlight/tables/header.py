"""Find a table's separator, its header, and the column that holds the messages."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import regex

from claimlight.errors import InputError
from claimlight.tables.cells import cell_text, filled_width, is_filled, plain_name
from claimlight.tables.grids import NO_SEPARATOR, SEPARATORS, Grid, Line, separated
from claimlight.tables.reading import ROWS_ABOVE_HEADER

_USUAL_NAMES = """
    text message messages messagetext fulltext tweet post body content claim statement rumour rumor
    文本 消息 讯息 訊息 内容 內容 消息内容 正文 说法 說法 传言
"""
TEXT_NAMES = frozenset(_USUAL_NAMES.split())
# Above a lone column's heading, more lines than this are messages and not a title.
TITLE_LINES = 5

# Three words, or five Chinese characters.
_SENTENCE = regex.compile(r"\p{L}\S{0,3}\s++\S++\s++\S|\p{Han}{5}")
_NUMBER = regex.compile(r"[\d\s.,:/-]+")
_ONE_WORD = regex.compile(r"[A-Za-z_\d]+")


@dataclass(frozen=True)
class Header:
    """`at` counts the filled lines above it. It is None where a lone column has no heading."""

    grid: Grid
    at: int | None = None
    cells: Sequence[Any] = ("text",)
    is_named: bool = False

    def lines_below(self) -> Iterator[Line]:
        """Files that were joined have the header again, perhaps in another order."""
        own = order = _spelled(self.cells)
        for line in islice(self.grid(), 0 if self.at is None else self.at + 1, None):
            if sorted(spelled := _spelled(line.cells)) == sorted(own):
                order = spelled
            elif order == own:
                yield line
            else:
                cells = dict(zip(order, line.cells, strict=False))
                yield replace(line, cells=[*map(cells.get, own), *line.cells[len(own) :]])

    def names(self, width: int = 0) -> list[str]:
        """Distinct, and one for every column."""
        names: list[str] = []
        for at in range(max(width, filled_width(self.cells))):
            name = cell_text(self.cells[at]).strip() if at < len(self.cells) else ""
            while not name or name in names:
                name = f"{name or 'column'} {at + 1}"
            names.append(name)
        return names


def csv_header(path: Path, column: str | None) -> Header:
    """The separator is the one that cuts most lines alike, unless the file is a lone column."""
    grid = max((separated(path, separator) for separator in SEPARATORS), key=_regularity)
    table = find_header(grid, column)
    is_table = table.is_named or _regularity(grid) >= 0.5
    if is_table and len(table.cells) > 1:
        return table
    # A lone column's commas are its own, whether or not they are in quotes.
    return find_header(separated(path, NO_SEPARATOR), column)


def find_header(grid: Grid, column: str | None) -> Header:
    """The first line that names the column, or else the first that is as wide as most are."""
    top = _top(grid)
    naming = [at for at in range(len(top)) if _names_the_column(top, at, column)]
    # A name alone on its line is a title, if a line of several names follows.
    for at in sorted(naming, key=lambda at: _filled(top[at]) == 1):
        if _filled(top[at]) > 1 or not _is_several_names(top[at + 1 : at + 2]):
            return Header(grid, at, top[at].cells, is_named=True)
    width = statistics.mode([line.width for line in top] or [1])
    first = next((at for at, line in enumerate(top) if line.width >= width), None)
    if first is None:
        return Header(grid)
    cells = top[first].cells
    is_heading = top[first].width > 1 or _ONE_WORD.fullmatch(cell_text(cells[0]).strip())
    return Header(grid, first, cells) if is_heading else Header(grid)


def text_column(names: Sequence[str], samples: Sequence[Sequence[Any]], column: str | None) -> str:
    """The one that is asked for, else the one with a usual name, else the one with sentences."""
    named = [name for name in names if name == column or is_named(name, column)]
    with_sentences = [name for at, name in enumerate(names) if _holds_sentences(samples, at)]
    choices = [column] if column in named else named
    if not column and not {*named} & {*with_sentences}:
        # Headings that read as data are more likely a first row, with no header above it.
        is_data = any(map(_NUMBER.fullmatch, names)) or any(map(_is_statement, with_sentences))
        choices = [] if is_data and with_sentences else named or with_sentences
    if len(choices) == 1:
        return choices[0]
    cause = "cannot tell which column holds the messages"
    if column and not choices:
        cause = f'there is no column "{column}"'
    listed = ", ".join(f'"{name[:40]}"' for name in choices or names)
    raise InputError(f"{cause}; give --column one of {listed}, or add a header row with `text`")


def is_named(name: str, column: str | None) -> bool:
    if column is None:
        return plain_name(name) in TEXT_NAMES
    return name.strip() == column or plain_name(name) == plain_name(column) != ""


def _names_the_column(top: Sequence[Line], at: int, column: str | None) -> bool:
    """In a row of data too, a cell may say "text" or "tweet"; but no sentences stand under it."""
    line, below = top[at], [one.cells for one in top[at + 1 :]]
    named = [place for place, cell in enumerate(line.cells) if is_named(cell_text(cell), column)]
    if not named or (_filled(line) == 1 and at > TITLE_LINES):
        return False
    is_widest_yet = all(above.width < line.width for above in top[:at])
    return is_widest_yet or any(_holds_sentences(below, place) for place in named)


def _is_several_names(lines: Sequence[Line]) -> bool:
    return any(
        _filled(line) > 1 and not any(_is_statement(cell_text(cell)) for cell in line.cells)
        for line in lines
    )


def _regularity(grid: Grid) -> float:
    """The share of lines that have the commonest number of cells, other than one."""
    sizes = [len(line.cells) for line in _top(grid)]
    return max(Counter(size for size in sizes if size > 1).values(), default=0) / max(len(sizes), 1)


def _holds_sentences(samples: Sequence[Sequence[Any]], at: int) -> bool:
    cells = [str(row[at]) for row in samples if at < len(row) and is_filled(row[at])]
    return 2 * sum(bool(_SENTENCE.search(cell)) for cell in cells) >= len(cells) > 0


def _is_statement(text: str) -> bool:
    """A form's heading may be a question."""
    return bool(_SENTENCE.search(text)) and not text.rstrip().endswith(("?", "？"))


def _top(grid: Grid) -> list[Line]:
    return list(islice(grid(), ROWS_ABOVE_HEADER))


def _filled(line: Line) -> int:
    return sum(map(is_filled, line.cells))


def _spelled(cells: Sequence[Any]) -> list[str]:
    return [cell_text(cell).strip(' "\ufeff').casefold() for cell in cells[: filled_width(cells)]]
