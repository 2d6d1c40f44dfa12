"""Read a CSV, TSV, Excel or JSON file into rows, by its suffix."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import regex

from claimlight.errors import InputError
from claimlight.tables.grids import NOT_UTF8, WORKBOOK_SUFFIXES, is_undecoded, open_text
from claimlight.tables.reading import Columns, Row, read_table

Unwrap = Callable[[Any], Iterable[Any]]

LARGEST_MEGABYTES = 1000

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson", ".jsonld"}
_TEXT_SUFFIXES = {".csv", ".tsv", ".tab", ".txt"}
_JSON_START = regex.compile(r'\s*(?:\{\s*"|<script[^>]*>\s*[{[])')
# Data Commons publishes one document a line, each inside its script tag.
_BETWEEN_DOCUMENTS = regex.compile(r"(?:\s|</?script[^>]*>)*")


def read_rows(path: Path, columns: Columns, unwrap: Unwrap | None = None) -> list[Row]:
    if readable_suffix(path) not in JSON_SUFFIXES:
        return read_table(path, columns)
    return [
        Row(place, columns.pick(record) if isinstance(record, dict) else {})
        for place, record in json_records(path, unwrap)
    ]


def readable_suffix(path: Path) -> str:
    """A .txt file is taken for JSON or CSV, by how it begins."""
    if not path.is_file():
        raise InputError(f"there is no file at {path}")
    if _size(path) > LARGEST_MEGABYTES * 2**20:
        raise InputError(f"{path} holds more than {LARGEST_MEGABYTES} MB; split it")
    suffix = path.suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        return suffix
    if suffix not in JSON_SUFFIXES | _TEXT_SUFFIXES:
        raise InputError(f"cannot read {path}: save it as .csv, .tsv, .xlsx, .jsonl, .json or .txt")
    with open_text(path) as file:
        top = file.read(10_000)
    # One such line is a bad row; more, or the first, mean that the whole file is.
    undecoded = list(map(is_undecoded, top.split("\n")))
    if undecoded[0] or sum(undecoded) > 1:
        raise InputError(f"{path}: {NOT_UTF8}")
    if suffix == ".txt":
        return ".json" if _JSON_START.match(top) else ".csv"
    return suffix


def json_records(path: Path, unwrap: Unwrap | None = None) -> Iterator[tuple[str, Any]]:
    """Each with its place. `unwrap` finds them in a document; by default it is one, or a list."""
    with open_text(path) as file:
        text = file.read()
    if is_undecoded(text):
        raise InputError(f"{path}: {NOT_UTF8}")
    for line, document in _documents(text):
        records = list((unwrap or _records_in)(document))
        for number, record in enumerate(records, start=1):
            yield f"line {line}, item {number}" if len(records) > 1 else f"line {line}", record


def _size(path: Path) -> int:
    """Unpacked, as a small workbook can hold gigabytes."""
    with suppress(BadZipFile), ZipFile(path) as packed:
        return sum(member.file_size for member in packed.infolist())
    return path.stat().st_size


def _documents(text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value and the line on which it starts, whether the text has one or many."""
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
