"""Work on single cells: their text, their names, and the guard against formula injection."""

import json
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, Self

# A spreadsheet that expects another separator starts a new cell at one, even inside quotes.
_CELL_START = r"(?:\A|(?<=[;\t\r\n])|(?<=,)(?!'* ))"
# Apostrophes before the sign count too, so that guarding can be undone exactly.
_FORMULA = r"""(?='*(?:"|[^\S\t\r\n])*[=+\-@＝＋－＠﹦﹢﹣﹫])"""
_UNGUARDED = re.compile(rf"(?!\A-\d+(?:\.\d+)?\Z){_CELL_START}{_FORMULA}")
_GUARDED = re.compile(rf"{_CELL_START}'{_FORMULA}")
_UNSTORABLE = re.compile(r"[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Linked(str):
    """A cell's text, with the `target` of its hyperlink."""

    target: str

    @classmethod
    def of(cls, shown: object, target: str) -> Self:
        cell = cls(cell_text(shown))
        cell.target = target
        return cell


def guard(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could see a formula start. Numbers are spared."""
    return _UNGUARDED.sub("'", text)


def unguard(text: str) -> str:
    """Undo `guard`."""
    return _GUARDED.sub("", text) if "'" in text else text


def is_filled(cell: object) -> bool:
    return cell is not None and bool(str(cell).strip())


def trimmed(cells: Sequence[Any]) -> Sequence[Any]:
    """Drop the empty cells after the last filled one."""
    for at in reversed(range(len(cells))):
        if cells[at] not in ("", None) and is_filled(cells[at]):
            return cells[: at + 1]
    return ()


def cell_text(value: object) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def on_one_line(text: str) -> str:
    """Make one space of each run of spaces, line breaks and what cannot be stored or shown."""
    return " ".join(_UNSTORABLE.sub(" ", text).split())


def heading_key(name: object) -> str:
    """Give what two spellings of one heading share."""
    return normalise_name(name) or on_one_line(str(name))


def normalise_name(name: object) -> str:
    """Keep letters and digits only, in lower case: "Mostly-False." gives "mostlyfalse"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(name)).casefold()))
