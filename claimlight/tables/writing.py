"""Write records one at a time, to a file whose cells open as text, never as formulas."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import regex
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from claimlight.errors import InputError
from claimlight.paths import replacing
from claimlight.tables.cells import cell_text, guard

Record = Mapping[str, Any]

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
# In UTF-16 units, as Excel counts.
LONGEST_EXCEL_CELL = 32_767
CUT = "… [cut: Excel holds no more in a cell]"

_CONTINUATION = regex.compile(r"(.+) \(continued \d+\)")
# XML cannot hold these, so a workbook spells them _x001B_, and the underscore of a look-alike too.
_NOT_XML = regex.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\p{Cs}]|_(?=x[\dA-Fa-f]{4}_)")


@contextmanager
def new_file(path: Path, suffixes: Sequence[str]) -> Iterator[Path]:
    """Give a file to write, which takes the place of `path` only once it is whole."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"cannot write {path}: its name must end in one of {', '.join(suffixes)}")
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    with replacing(path) as partial:
        yield partial


def write_records(path: Path, header: Sequence[str], records: Iterable[Record]) -> None:
    """Write JSON Lines, or else a table of the header's fields."""
    if path.suffix.lower() != ".jsonl":
        write_table(path, chain([header], ([one.get(name) for name in header] for one in records)))
        return
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        for record in records:
            print(json.dumps(record, ensure_ascii=False, default=str), file=file)


def write_table(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    if path.suffix.lower() == ".xlsx":
        _write_workbook(path, rows)
        return
    # Excel takes a file for UTF-8 only if it begins with a byte-order mark.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerows([guard(cell_text(cell)) for cell in row] for row in rows)


def continued(record: Mapping[str, str]) -> dict[str, str]:
    """Carry on what Excel cannot hold in one cell under "name (continued 1)", and so on."""
    return {
        f"{name} (continued {number})" if number else name: piece
        for name, text in record.items()
        for number, piece in enumerate(_pieces(text))
    }


def rejoined(record: dict[str, Any]) -> dict[str, Any]:
    """Undo `continued`, in place."""
    for name in [name for name in record if name.endswith(")")]:
        first = _CONTINUATION.fullmatch(name)
        if first and first[1] in record and (piece := record.pop(name)):
            record[first[1]] = cell_text(record[first[1]]) + cell_text(piece)
    return record


def _pieces(text: str) -> list[str]:
    """Halve a text until each piece fits a cell."""
    if len(_escaped(text).encode("utf-16-le")) <= 2 * LONGEST_EXCEL_CELL:
        return [text]
    return _pieces(text[: len(text) // 2]) + _pieces(text[len(text) // 2 :])


def _escaped(text: str) -> str:
    return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _write_workbook(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    try:
        for row in rows:
            sheet.append([_cell(sheet, value) for value in row])
    finally:
        # Saving is also what clears away the temporary file that the rows went to.
        workbook.save(path)


def _cell(sheet: Any, value: Any) -> Any:
    """Make a text cell of anything but a date, or a number that Excel will not round."""
    if not isinstance(value, str | list | dict) and not (type(value) is int and abs(value) > 1e15):
        return value
    text = _escaped(cell_text(value))
    if len(units := text.encode("utf-16-le")) > 2 * LONGEST_EXCEL_CELL:
        text = units[: 2 * (LONGEST_EXCEL_CELL - len(CUT))].decode("utf-16-le", "ignore") + CUT
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    return cell
