"""Read the messages of a file one at a time, each with the rest of its row."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, starmap
from pathlib import Path
from typing import Any

import regex

from claimlight.errors import InputError
from claimlight.tables.cells import cell_text
from claimlight.tables.columns import Columns
from claimlight.tables.files import JSON_SUFFIXES, json_records, readable_suffix
from claimlight.tables.grids import SAMPLE_ROWS, UTF8, open_text
from claimlight.tables.header import (
    Header,
    csv_header,
    distinct_names,
    find_header,
    holds_sentences,
    is_statement,
)
from claimlight.tables.workbooks import is_workbook, sheets
from claimlight.text.validation import validate

_USUAL_NAMES = """
    text message messages messagetext fulltext tweet post body content claim statement rumour rumor
    文本 消息 讯息 訊息 内容 內容 消息内容 正文 说法 說法 传言
"""
MAX_CHOICES_SHOWN = 30

_NUMBER = regex.compile(r"[\d\s.,:/-]+")
# What a shell would change inside double quotes, or a terminal not show.
_UNTYPABLE = regex.compile(r'["$`\\!\p{C}]|[^\S ]')


@dataclass(frozen=True)
class MessageRow:
    """A message with every column of its row. With a `fault`, it cannot be checked.

    `place` is "row 7" as a spreadsheet numbers it, or "line 7" of plain text or JSON.
    """

    place: str
    values: dict[str, Any]
    text: str = ""
    fault: str = ""


@dataclass(frozen=True)
class MessageFile:
    """A file of messages. `rows` reads it afresh; `notes` tell of what it passes over."""

    column: str
    rows: Callable[[], Iterator[MessageRow]]
    notes: Sequence[str] = ()


def open_messages(path: Path, column: str | None = None, encoding: str = UTF8) -> MessageFile:
    """Find where a file holds its messages: in `column`, if one is given."""
    column = column or None
    if readable_suffix(path, encoding) in JSON_SUFFIXES:
        return _json(path, column, encoding)
    if is_workbook(path):
        return _workbook(path, column)
    header = _header(partial(csv_header, path, encoding=encoding), column)
    if path.suffix.lower() == ".txt" and not (column or _is_table(header)):
        return MessageFile("text", partial(_text_rows, path, encoding))
    return _table([header], column)


def _columns(column: str | None) -> Columns:
    return Columns({"text": [column] if column else _USUAL_NAMES.split()}, required=["text"])


def _header(find: Callable[[Columns], Header], column: str | None) -> Header:
    """Find the header that has `column`, trying first the one whose names an error offers."""
    usual = find(_columns(None))
    if not column:
        return usual
    if usual.at is not None and _named(usual.names(), column):
        return replace(usual, is_named=True)
    asked = find(_columns(column))
    return asked if asked.is_named else replace(usual, is_named=False)


def _labels(names: Sequence[str]) -> list[str]:
    """Say what to type for each column: its name, or its number where that is awkward."""
    return distinct_names(
        "" if len(name) > 40 or name.startswith("-") or _UNTYPABLE.search(name) else name
        for name in names
    )


def _named(names: Sequence[str], column: str | None) -> list[str]:
    """Find the names that `column` stands for, or without it the usual ones."""
    for spellings in (_labels(names), names):
        if column in spellings:
            return [names[spellings.index(column)]]
    return [names[at] for at in _columns(column).positions(names)]


def _text_column(names: Sequence[str], sample: Sequence[Sequence[Any]], column: str | None) -> str:
    """Choose the column that is asked for, else one with a usual name, else one with sentences."""
    choices = _named(names, column)
    with_sentences = [name for at, name in enumerate(names) if holds_sentences(sample, at)]
    if not column and not {*choices} & {*with_sentences}:
        # Headings that read as data are more likely a first row, with no header above it.
        is_data = any(map(_NUMBER.fullmatch, names)) or any(map(is_statement, with_sentences))
        choices = [] if is_data and with_sentences else choices or with_sentences
    if len(choices) == 1:
        return choices[0]
    cause = "cannot tell which column holds the messages"
    if column and not choices:
        cause = f'there is no column "{column}"'
    labels = dict(zip(names, _labels(names), strict=True))
    offers = [_offer(name, labels[name]) for name in choices or names]
    listed = ", ".join(offers[:MAX_CHOICES_SHOWN]) + (", …" if offers[MAX_CHOICES_SHOWN:] else "")
    raise InputError(f"{cause}; give --column one of {listed}, or add a header row with `text`")


def _offer(name: str, label: str) -> str:
    return f'"{label}"' + ("" if label == name else f" ({_UNTYPABLE.sub(' ', name[:40]).strip()})")


def _is_table(header: Header) -> bool:
    """Tell a table from plain text, which may begin "Rumour, unverified" but is cut unevenly."""
    sizes = {row.size for row in header.sample}
    return header.is_named and header.at == 0 and sizes == {header.row.size} != {1}


def _workbook(path: Path, column: str | None) -> MessageFile:
    """Read every sheet that names the column, or every sheet if none does."""
    headers = [_header(partial(find_header, grid), column) for grid in sheets(path)]
    if not headers:
        raise InputError(f"{path} holds no message to check")
    chosen = [header for header in headers if header.is_named] or headers
    messages = _table(chosen, column)
    firsts = (header.grid.top[0].place for header in headers if header not in chosen)
    unread = [f"{place} and on: not read, as it has no such column" for place in firsts]
    return replace(messages, notes=[*messages.notes, *unread])


def _table(headers: Sequence[Header], column: str | None) -> MessageFile:
    def column_of(header: Header) -> str:
        names = header.names()
        sample = [[*map(row.values.get, names)] for row in islice(header.rows(), SAMPLE_ROWS)]
        return _text_column(names, sample, column)

    columns = list(map(column_of, headers))

    def rows() -> Iterator[MessageRow]:
        for header, name in zip(headers, columns, strict=True):
            for row in header.rows():
                if row.fault:
                    yield MessageRow(row.place, row.values, fault=row.fault)
                else:
                    yield _row(row.place, row.values, cell_text(row.values.get(name)))

    above = (row.place for header in headers for row in header.grid.top[: header.at or 0])
    return MessageFile(columns[0], rows, [f"{place}: taken for a title" for place in above])


def _text_rows(path: Path, encoding: str) -> Iterator[MessageRow]:
    for place, text in _filled_lines(path, encoding):
        yield _row(place, {"text": text}, text)


def _json(path: Path, column: str | None, encoding: str) -> MessageFile:
    records = partial(_json_records, path, encoding)
    samples = [row.values for row in islice(records(), SAMPLE_ROWS) if not row.fault]
    # Records may spell a name differently.
    names = list({key.casefold(): key for sample in samples for key in sample}.values())
    cells = [[sample.get(name) for name in names] for sample in samples]
    chosen = _text_column(names, cells, column) if samples else "text"
    columns = Columns({"text": [chosen]}, required=["text"])

    def with_text(row: MessageRow) -> MessageRow:
        text = row.values.get(chosen, columns.pick(row.values).get("text"))
        return row if row.fault else _row(row.place, row.values, "" if text is None else text)

    return MessageFile(chosen, lambda: map(with_text, records()))


def _json_records(path: Path, encoding: str) -> Iterator[MessageRow]:
    """Read JSON, line by line where each holds a record, so that a bad one costs little."""
    _, first = next(_filled_lines(path, encoding), ("", ""))
    if first.lstrip().startswith("[") or first.strip() == "{":
        yield from starmap(_record, json_records(path, encoding=encoding))
        return
    for place, text in _filled_lines(path, encoding):
        try:
            yield _record(place, json.loads(text.rstrip(", ")))
        except (RecursionError, ValueError):
            yield MessageRow(place, {"unread": text}, fault="it is not valid JSON")


def _record(place: str, value: Any) -> MessageRow:
    return MessageRow(place, value if isinstance(value, dict) else {"text": value})


def _filled_lines(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    with open_text(path, encoding) as file:
        for number, line in enumerate(file, start=1):
            if line.strip():
                yield f"line {number}", line.rstrip("\n")


def _row(place: str, values: dict[str, Any], text: object) -> MessageRow:
    try:
        return MessageRow(place, values, validate(text).strip())
    except InputError as error:
        return MessageRow(place, values, fault=str(error))
