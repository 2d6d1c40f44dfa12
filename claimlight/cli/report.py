"""Print what a measuring command found."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.table import Table

from claimlight.errors import ClaimlightError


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
