"""Keep text as text in a spreadsheet, and compare names as people spell them."""

import json
import re
import unicodedata
from collections.abc import Sequence

# Apostrophes before the sign count too, so that guarding can be undone exactly. A negative number
# is no formula.
_FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)'*\s*[=+\-@]")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def is_filled(cell: object) -> bool:
    return cell is not None and bool(str(cell).strip())


def filled_width(cells: Sequence[object]) -> int:
    """Up to the last filled one."""
    return max((at + 1 for at, cell in enumerate(cells) if is_filled(cell)), default=0)


def cell_text(value: object) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def plain_name(name: object) -> str:
    """Letters and digits only, in lower case: "Mostly-False." gives "mostlyfalse"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(name)).casefold()))
