"""Find a table's header, and the column in it that holds the messages."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import Any

import regex

from claimlight.errors import InputError
from claimlight.tables.cells import is_filled, plain_name
from claimlight.tables.grids import Grid, Line
from claimlight.tables.reading import ROWS_ABOVE_HEADER
from claimlight.tables.writing import cell_text

TEXT_NAMES = frozenset(
    map(
        plain_name,
        [
            *("text", "message", "messages", "message text", "full text", "tweet", "post", "body"),
            *("content", "claim", "statement", "rumour", "rumor", "文本", "消息", "讯息", "訊息"),
            *("内容", "內容", "消息内容", "正文", "说法", "說法", "传言"),
        ],
    )
)

# Three words, or five Chinese characters.
_SENTENCE = regex.compile(r"\p{L}\S{0,3}\s++\S++\s++\S|\p{Han}{5}")
_NUMBER = regex.compile(r"[\d\s.,:/-]+")


@dataclass(frozen=True)
class Header:
    """`place` is its line's, or None where a lone column of messages has no heading."""

    grid: Grid
    place: str | None
    cells: Sequence[Any]

    def lines_below(self) -> Iterator[Line]:
        """Without the header again, as files that were joined have it."""
        lines = self.grid()
        if self.place:
            lines = dropwhile(lambda line: line.place != self.place, lines)
        return (line for line in lines if _spelled(line.cells) != _spelled(self.cells))

    def is_plainly_one(self) -> bool:
        """Whether it could not be a line of plain text."""
        return len(self.cells) > 1 and not any(map(_is_data, self.cells))

    def names(self, width: int = 0) -> list[str]:
        """Distinct, and one for every column."""
        names: list[str] = []
        for at in range(max(width, len(_spelled(self.cells)))):
            name = cell_text(self.cells[at]).strip() if at < len(self.cells) else ""
            is_usable = name and name not in names
            names.append(name if is_usable else f"{name or 'column'} {at + 1}")
        return names


def named_header(grids: Sequence[Grid], column: str | None) -> Header | None:
    """The widest line near the top that names the column, or any usual name for it."""
    headers = [
        Header(grid, line.place, line.cells)
        for grid in grids
        for line in _possible_headers(grid)
        if any(is_named(cell_text(cell), column) for cell in line.cells)
    ]
    return max(headers, key=lambda one: (len(_spelled(one.cells)), len(one.cells)), default=None)


def likely_header(grids: Sequence[Grid]) -> Header:
    """Where no name helps: the first line that is as wide as most lines are."""
    grid = max(grids, key=lambda grid: _commonest(len(line.cells) for line in _top(grid)))
    width = _commonest(line.width for line in _top(grid))
    first = next((line for line in _top(grid) if line.width >= width), None)
    if not first or (width == 1 and _is_data(first.cells[0])):
        return Header(grid, None, ["text"])
    return Header(grid, first.place, first.cells)


def text_column(names: Sequence[str], samples: Sequence[Sequence[Any]], column: str | None) -> str:
    """The one that is asked for, else the one with a usual name, else the one with sentences."""
    choices = [name for name in names if name == column] or [
        name for name in names if is_named(name, column)
    ]
    if not (choices or column):
        choices = [name for at, name in enumerate(names) if _holds_sentences(samples, at)]
        # A heading that is itself a sentence is more likely a first row, with no header above it.
        if len(choices) == 1 and _is_data(choices[0]) and not choices[0].endswith(("?", "？")):
            choices = []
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


def _top(grid: Grid) -> list[Line]:
    return list(islice(grid(), ROWS_ABOVE_HEADER))


def _possible_headers(grid: Grid) -> Iterator[Line]:
    """Not the rows of data under another header, where a cell may well say "text" or "tweet"."""
    widest = 0
    for line in _top(grid):
        if line.width > widest or not any(map(_is_data, line.cells)):
            yield line
        widest = max(widest, line.width)


def _commonest(widths: Iterable[int]) -> int:
    return statistics.mode([*widths] or [1])


def _holds_sentences(samples: Sequence[Sequence[Any]], at: int) -> bool:
    cells = [str(row[at]) for row in samples if at < len(row) and is_filled(row[at])]
    return 2 * sum(bool(_SENTENCE.search(cell)) for cell in cells) >= len(cells) > 0


def _is_data(cell: Any) -> bool:
    text = cell_text(cell).strip()
    return bool(_NUMBER.fullmatch(text) or _SENTENCE.search(text))


def _spelled(cells: Sequence[Any]) -> list[str]:
    return [cell_text(cell).strip().casefold() for cell in cells[: Line("", cells).width]]
