"""Read a file's rows as a person steers it, and report on each of its sheets and columns."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from claimlight.tables.cells import cell_text, is_filled, on_one_line
from claimlight.tables.columns import Columns
from claimlight.tables.grids import EncodingError, not_in_encoding
from claimlight.tables.header import Header, Row, csv_header, find_header
from claimlight.tables.workbooks import is_workbook, sheets
from claimlight.tables.writing import rejoined

EXAMPLE_LENGTH = 80

Unread = Literal["", "hidden", "not chosen", "no columns"]


class ColumnReport(NamedTuple):
    """A column, the field that it fills ("" if none), and the start of its first value."""

    heading: str
    field: str
    example: str


@dataclass
class SheetReport:
    """A sheet, or a text file with the name "". `unread` says why it was not read, if it was not.

    `titles` and `hidden_rows` are the places of rows that were passed over.
    """

    name: str
    unread: Unread = ""
    rows: int = 0
    columns: list[ColumnReport] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    hidden_rows: list[str] = field(default_factory=list)

    @property
    def is_read(self) -> bool:
        return not self.unread


@dataclass(frozen=True)
class Steering:
    """The `columns` to find, with the fields `chosen` for headings and the `sheets` named."""

    columns: Columns
    chosen: Mapping[str, str]
    sheets: Collection[str] | None = None


def read_sheets(
    path: Path, steering: Steering, encoding: str
) -> tuple[list[Row], list[SheetReport]]:
    """Read a workbook or a delimited file. Rows keep their faults."""
    sought = steering.columns.including(steering.chosen)
    if is_workbook(path):
        headers = [find_header(grid, sought) for grid in sheets(path, with_marks=True)]
    else:
        headers = [csv_header(path, sought, encoding)]
    rows, reports = [], []
    for header in headers:
        found, report = _read_sheet(header, steering)
        rows += found if report.is_read else []
        reports.append(report)
    if undecoded := next((row for row in rows if row.fault == not_in_encoding(encoding)), None):
        raise EncodingError(f"{undecoded.place}: {undecoded.fault}")
    return rows, reports


def read_records(
    records: Iterable[Row], steering: Steering
) -> tuple[list[Row], list[ColumnReport]]:
    """Rename each record's values to their fields, and report on the names that they had."""
    known: dict[tuple[str, ...], dict[str, str]] = {}
    # A column is reported as used where any record uses it, and again where a filled one does not.
    examples: dict[tuple[str, str], str] = {}
    unseen: dict[tuple[str, ...], dict[str, str]] = {}
    rows = []
    for record in records:
        values, names = record.values, tuple(record.values)
        if names not in known:
            known[names] = steering.columns.assign(names, steering.chosen)
            uses = {name: one for one, name in reversed(known[names].items())}
            unseen[names] = {name: uses.get(name, "") for name in names}
            for use in unseen[names].items():
                examples.setdefault(use, "")
        for name in [name for name in unseen[names] if _holds_anything(values[name])]:
            use = name, unseen[names].pop(name)
            examples[use] = examples[use] or _example(values[name])
        fields = {one: values[name] for one, name in known[names].items()}
        rows.append(Row(record.place, fields, record.fault))
    used = {name for name, one in examples if one}
    return rows, [
        ColumnReport(on_one_line(name), one, example)
        for (name, one), example in examples.items()
        if one or example or name not in used
    ]


def _read_sheet(header: Header, steering: Steering) -> tuple[list[Row], SheetReport]:
    grid = header.grid
    report = SheetReport(grid.name, titles=[row.place for row in grid.top[: header.at or 0]])

    def shown() -> Iterator[Row]:
        for row in header.rows():
            if row.is_hidden:
                report.hidden_rows.append(row.place)
            else:
                yield Row(row.place, rejoined(row.values), row.fault)

    rows, report.columns = read_records(shown(), steering)
    report.rows = len(rows)
    fields = steering.columns.assign(header.names(), steering.chosen)
    if grid.name and steering.sheets is not None and grid.name not in steering.sheets:
        report.unread = "hidden" if grid.is_hidden else "not chosen"
    elif grid.is_hidden and steering.sheets is None:
        report.unread = "hidden"
    elif not all(one in fields for one in steering.columns.required):
        report.unread = "no columns"
    return rows, report


def _holds_anything(value: Any) -> bool:
    return is_filled(value) and value not in ([], {})


def _example(value: Any) -> str:
    text = on_one_line(cell_text(value))
    return text if len(text) <= EXAMPLE_LENGTH else f"{text[:EXAMPLE_LENGTH]}…"
