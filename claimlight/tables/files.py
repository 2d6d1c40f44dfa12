"""Read a CSV, TSV, Excel or JSON file into rows, by its suffix."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import regex

from claimlight.errors import InputError
from claimlight.tables.reading import Columns, Row, read_table, read_text

Unwrap = Callable[[Any], Iterable[Mapping[str, Any]]]

LARGEST_MEGABYTES = 1000

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson", ".jsonld"}
_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm"}
# Data Commons publishes one document a line, each inside its script tag.
_BETWEEN_DOCUMENTS = regex.compile(r"(?:\s|</?script[^>]*>)*")


def read_rows(path: Path, columns: Columns, unwrap: Unwrap | None = None) -> list[Row]:
    """`unwrap` finds the records in a JSON document; by default it is one, or a list of them."""
    if not path.is_file():
        raise InputError(f"there is no file at {path}")
    if _size(path) > LARGEST_MEGABYTES * 2**20:
        raise InputError(f"{path} holds more than {LARGEST_MEGABYTES} MB; split it")
    suffix = path.suffix.lower()
    if suffix == ".txt":
        suffix = ".json" if read_text(path).lstrip().startswith(("{", "<script")) else ".csv"
    if suffix in _JSON_SUFFIXES:
        return list(_json_rows(read_text(path), columns, unwrap or _records_in))
    if suffix in _TABLE_SUFFIXES:
        return read_table(path, columns)
    raise InputError(f"cannot read {path}: save it as .csv, .tsv, .xlsx, .jsonl or .json")


def _size(path: Path) -> int:
    """Unpacked, as a small workbook can hold gigabytes."""
    with suppress(BadZipFile), ZipFile(path) as packed:
        return sum(member.file_size for member in packed.infolist())
    return path.stat().st_size


def _json_rows(text: str, columns: Columns, unwrap: Unwrap) -> Iterator[Row]:
    for line, document in _documents(text):
        records = list(unwrap(document))
        for number, record in enumerate(records, start=1):
            place = f"line {line}, item {number}" if len(records) > 1 else f"line {line}"
            yield Row(place, columns.pick(record))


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


def _records_in(document: Any) -> Iterator[Mapping[str, Any]]:
    records = document if isinstance(document, list) else [document]
    return (record if isinstance(record, dict) else {} for record in records)
