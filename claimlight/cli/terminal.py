"""What commands share at the terminal: reading a message, printing, and naming a missing extra."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import regex
from rich.console import Console
from rich.table import Table

from claimlight.errors import ClaimlightError, InputError

_CONTROL = regex.compile(r"(?![\n\t])\p{Cc}")


def message_from(argument: str) -> str:
    if argument != "-":
        return argument
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("standard input is not UTF-8 text") from error


def printable(text: str) -> str:
    """Replace control characters, which could otherwise rewrite the terminal, by spaces."""
    return _CONTROL.sub(" ", text)


def print_measures(measures: Iterable[Any], as_json: bool) -> None:
    table = Table("Measure", "Result", "Texts")
    for measure in measures:
        table.add_row(measure.name, f"{measure.percent:.1f}{measure.unit}", str(measure.texts))
        if as_json:
            print(json.dumps(vars(measure)), flush=True)
    if table.rows and not as_json:
        Console().print(table)


@contextmanager
def research_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = "run ./install research, or pip install 'claimlight[research]'"
        raise ClaimlightError(f"this command needs {error.name}; {advice}") from error
