"""Read the messages of a file one at a time, each with the rest of its row."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from claimlight.errors import InputError
from claimlight.tables.cells import cell_text
from claimlight.tables.files import JSON_SUFFIXES, json_records, readable_suffix
from claimlight.tables.grids import Line, is_workbook, open_text, sheets
from claimlight.tables.header import Header, csv_header, find_header, is_named, text_column
from claimlight.tables.reading import ROWS_ABOVE_HEADER, TOO_WIDE
from claimlight.text.validation import validate


@dataclass(frozen=True)
class MessageRow:
    """`values` has every column of the row. With a `fault`, it cannot be checked."""

    place: str
    values: dict[str, Any]
    text: str = ""
    fault: str = ""


@dataclass(frozen=True)
class MessageFile:
    """`rows` reads the file afresh on each call. `notes` tell of the parts that it passes over."""

    column: str
    rows: Callable[[], Iterator[MessageRow]]
    notes: Sequence[str] = ()


def open_messages(path: Path, column: str | None = None) -> MessageFile:
    suffix = readable_suffix(path)
    if suffix in JSON_SUFFIXES:
        return _json(path, column)
    if is_workbook(path):
        return _workbook(path, column)
    header = csv_header(path, column)
    is_table = header.is_named and header.at == 0 and len(header.cells) > 1
    if path.suffix.lower() == ".txt" and not (column or (is_table and _is_even(header))):
        return MessageFile("text", partial(_text_rows, path))
    return _table([header], column, is_strict=True)


def _is_even(header: Header) -> bool:
    """Plain text may begin "Rumour, unverified", but its lines are not all cut alike."""
    sizes = {len(line.cells) for line in islice(header.lines_below(), ROWS_ABOVE_HEADER)}
    return sizes == {len(header.cells)}


def _workbook(path: Path, column: str | None) -> MessageFile:
    """Every sheet that names the column, or every sheet if none does."""
    grids = sheets(path)
    headers = [find_header(grid, column) for grid in grids if any(grid())] or [Header(grids[0])]
    chosen = [header for header in headers if header.is_named] or headers
    messages = _table(chosen, column, is_strict=False)
    firsts = (next(header.grid()).place for header in headers if header not in chosen)
    unread = [f"{place} and on: not read, as it has no such column" for place in firsts]
    return replace(messages, notes=[*messages.notes, *unread])


def _table(headers: Sequence[Header], column: str | None, is_strict: bool) -> MessageFile:
    def column_of(header: Header) -> str:
        samples = [line.cells for line in islice(header.lines_below(), ROWS_ABOVE_HEADER)]
        return text_column(header.names(), samples, column)

    columns = list(map(column_of, headers))

    def rows() -> Iterator[MessageRow]:
        for header, name in zip(headers, columns, strict=True):
            yield from (_table_row(line, header, name, is_strict) for line in header.lines_below())

    above = (line.place for header in headers for line in islice(header.grid(), header.at or 0))
    return MessageFile(columns[0], rows, [f"{place}: taken for a title" for place in above])


def _table_row(line: Line, header: Header, column: str, is_strict: bool) -> MessageRow:
    """`is_strict` where a cell beyond the header may be a piece of a message that was split."""
    names = header.names(line.width)
    values = dict.fromkeys(names) | dict(zip(names, line.cells, strict=False))
    if fault := line.fault or (TOO_WIDE if is_strict and line.width > len(header.cells) else ""):
        return MessageRow(line.place, values, fault=fault)
    return _row(line.place, values, cell_text(values[column]))


def _text_rows(path: Path) -> Iterator[MessageRow]:
    for place, text in _filled_lines(path):
        yield _row(place, {"text": text}, text)


def _json(path: Path, column: str | None) -> MessageFile:
    samples = [
        row.values for row in islice(_json_records(path), ROWS_ABOVE_HEADER) if not row.fault
    ]
    # Records may spell a name differently.
    names = list({key.casefold(): key for sample in samples for key in sample}.values())
    cells = [[sample.get(name) for name in names] for sample in samples]
    chosen = text_column(names, cells, column) if samples else "text"

    def with_text(row: MessageRow) -> MessageRow:
        found = (value for key, value in row.values.items() if is_named(key, chosen))
        text = row.values.get(chosen, next(found, None))
        return row if row.fault else _row(row.place, row.values, "" if text is None else text)

    return MessageFile(chosen, lambda: map(with_text, _json_records(path)))


def _json_records(path: Path) -> Iterator[MessageRow]:
    """Line by line where each holds a record, whatever the suffix, so a bad one costs little."""
    _, first = next(_filled_lines(path), ("", ""))
    if first.lstrip().startswith("[") or first.strip() == "{":
        yield from (_record(place, value) for place, value in json_records(path))
        return
    for place, text in _filled_lines(path):
        try:
            yield _record(place, json.loads(text.rstrip(", ")))
        except (RecursionError, ValueError):
            yield MessageRow(place, {"unread": text}, fault="it is not valid JSON")


def _record(place: str, value: Any) -> MessageRow:
    return MessageRow(place, value if isinstance(value, dict) else {"text": value})


def _filled_lines(path: Path) -> Iterator[tuple[str, str]]:
    with open_text(path) as file:
        for number, line in enumerate(file, start=1):
            if line.strip():
                yield f"line {number}", line.rstrip("\n")


def _row(place: str, values: dict[str, Any], text: object) -> MessageRow:
    try:
        return MessageRow(place, values, validate(text).strip())
    except InputError as error:
        return MessageRow(place, values, fault=str(error))
