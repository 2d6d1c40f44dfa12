"""Read a CSV, TSV, Excel or JSON file into rows, by its suffix."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import regex

from claimlight.errors import InputError
from claimlight.tables.columns import Columns
from claimlight.tables.grids import UTF8, EncodingError, is_undecoded, not_in_encoding, open_text
from claimlight.tables.header import Row, csv_header, find_header
from claimlight.tables.workbooks import WORKBOOK_SUFFIXES, is_workbook, sheets

Unwrap = Callable[[Any], Iterable[Any]]

LARGEST_MEGABYTES = 1000

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson", ".jsonld"}
_TEXT_SUFFIXES = {".csv", ".tsv", ".tab", ".txt"}
_JSON_START = regex.compile(r'\s*(?:\{\s*"|<script[^>]*>\s*[{[])')
# Data Commons publishes one document a line, each inside its script tag.
_BETWEEN_DOCUMENTS = regex.compile(r"(?:\s|</?script[^>]*>)*")


def read_rows(path: Path, columns: Columns, unwrap: Unwrap | None = None) -> list[Row]:
    """Read the `columns` of every row. One malformed row is an error for the whole file."""
    if readable_suffix(path) not in JSON_SUFFIXES:
        return list(_table_rows(path, columns))
    return [
        Row(place, columns.pick(record) if isinstance(record, dict) else {})
        for place, record in json_records(path, unwrap)
    ]


def readable_suffix(path: Path, encoding: str = UTF8, also: Sequence[str] = ()) -> str:
    """Check a file's size and encoding, and give its format: for .txt, by how it begins.

    `also` are more suffixes of text that the caller reads.
    """
    if not path.is_file():
        raise InputError(f"there is no file at {path}")
    if _size(path) > LARGEST_MEGABYTES * 2**20:
        raise InputError(f"{path} holds more than {LARGEST_MEGABYTES} MB; split it")
    suffix = path.suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        return suffix
    if suffix not in (*JSON_SUFFIXES, *_TEXT_SUFFIXES, *also):
        usual = ", ".join([".csv", ".tsv", ".xlsx", ".jsonl", ".json", *also])
        raise InputError(f"cannot read {path}: save it as {usual} or .txt")
    with open_text(path, encoding) as file:
        top = file.read(10_000)
    # One such line is a bad row; more, or the first, mean that the whole file is.
    undecoded = list(map(is_undecoded, top.split("\n")))
    if undecoded[0] or sum(undecoded) > 1:
        raise EncodingError(f"{path}: {not_in_encoding(encoding)}")
    if suffix == ".txt":
        return ".json" if _JSON_START.match(top) else ".csv"
    return suffix


def read_text(path: Path, encoding: str = UTF8) -> str:
    with open_text(path, encoding) as file:
        text = file.read()
    if is_undecoded(text):
        raise EncodingError(f"{path}: {not_in_encoding(encoding)}")
    return text


def json_records(
    path: Path, unwrap: Unwrap | None = None, encoding: str = UTF8
) -> Iterator[tuple[str, Any]]:
    """Yield each record with its place. `unwrap` finds the records in a JSON document."""
    for line, document in _documents(read_text(path, encoding)):
        records = list((unwrap or _records_in)(document))
        for number, record in enumerate(records, start=1):
            yield f"line {line}, item {number}" if len(records) > 1 else f"line {line}", record


def _table_rows(path: Path, columns: Columns) -> Iterator[Row]:
    if is_workbook(path):
        headers = [find_header(grid, columns) for grid in sheets(path)]
    else:
        headers = [csv_header(path, columns)]
    if not any(header.is_named for header in headers):
        raise InputError(f"{path} has no header row with the columns {', '.join(columns.required)}")
    for row in (row for header in headers if header.is_named for row in header.rows()):
        if row.fault:
            raise InputError(f"{row.place}: {row.fault}")
        yield Row(row.place, columns.pick(row.values))


def _size(path: Path) -> int:
    """Measure a file unpacked, as a small workbook can hold gigabytes."""
    with suppress(BadZipFile), ZipFile(path) as packed:
        return sum(member.file_size for member in packed.infolist())
    return path.stat().st_size


def _documents(text: str) -> Iterator[tuple[int, Any]]:
    """Yield each JSON value of a text, with the line on which it starts."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while (gap := _BETWEEN_DOCUMENTS.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            document, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"the JSON that starts on line {line} is not valid: {error}"
            ) from error
        except (RecursionError, ValueError) as error:
            raise InputError(f"the JSON on line {line} is too deep or too large") from error
        yield line, document


def _records_in(document: Any) -> list[Any]:
    return document if isinstance(document, list) else [document]
