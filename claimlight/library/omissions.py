"""Say what an import passes over, and why a file gives nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from claimlight.errors import InputError
from claimlight.library.columns import COLUMNS
from claimlight.library.fields import known_category
from claimlight.tables.cells import cell_text, heading_key, is_filled, on_one_line
from claimlight.tables.header import Row
from claimlight.tables.sheets import SheetReport, Steering

PLACES_SHOWN = 5

_WHY_UNREAD = {
    "hidden": "it is hidden",
    "not chosen": "it was not chosen",
    "no columns": "it has no claim column or no rating column",
}


class NoColumnsError(InputError):
    """No sheet has headings that are known for the claim and the rating."""


def check_names(path: Path, steering: Steering, reports: Sequence[SheetReport]) -> None:
    """Refuse a mistyped sheet, heading or field, which would otherwise do nothing."""
    names = [sheet.name for sheet in reports if sheet.name]
    for name in steering.sheets or ():
        if name and name not in names:
            raise InputError(f'{path} has no filled sheet "{name}"; it has {_quoted(names)}')
    headings = [column.heading for sheet in reports for column in sheet.columns]
    keys = {*map(heading_key, headings)}
    for heading, name in steering.chosen.items():
        if name and name not in COLUMNS.names:
            raise InputError(f'there is no field "{name}"; there are {", ".join(COLUMNS.names)}')
        if heading_key(heading) not in keys:
            raise InputError(f'{path} has no column "{heading}"; it has {_quoted(headings)}')


def nothing_found(path: Path, sheets: Sequence[SheetReport]) -> InputError:
    lacking = [sheet for sheet in sheets if sheet.unread == "no columns" and sheet.rows]
    left = "".join(f". {one[:-1]}" for sheet in sheets if sheet.name for one in passed_over(sheet))
    if lacking and not any(sheet.is_read for sheet in sheets):
        headings = _quoted([column.heading for sheet in lacking for column in sheet.columns])
        return NoColumnsError(
            f"{path} has no header row with the columns claim, rating; it has {headings}{left}"
        )
    return InputError(f"{path} holds no fact-check; each needs a claim and a rating{left}")


def passed_over(sheet: SheetReport) -> Iterator[str]:
    name = f'sheet "{sheet.name}"' if sheet.name else "the file"
    if sheet.unread:
        rows = f"{sheet.rows:,} {'row' if sheet.rows == 1 else 'rows'}"
        yield f"Passed over {name} ({rows}): {_WHY_UNREAD[sheet.unread]}."
        return
    where = f" of {name}" if sheet.name else ""
    for heading, used_as, example in sheet.columns:
        if example and not used_as:
            yield f'Passed over column "{heading}"{where}, which holds "{example}".'
    for places, why in ((sheet.titles, "above the header"), (sheet.hidden_rows, "hidden")):
        if places:
            more = f" and {len(places) - PLACES_SHOWN:,} more" if places[PLACES_SHOWN:] else ""
            yield f"Passed over what is {why}: {'; '.join(places[:PLACES_SHOWN])}{more}."


def other_categories(rows: Sequence[Row]) -> Iterator[str]:
    """Note once that a `category` column holds something else, as many hold a topic."""
    cells = ((row.place, row.values.get("category")) for row in rows)
    if others := [one for one in cells if is_filled(one[1]) and not known_category(one[1])]:
        place, value = others[0]
        more = f", as in {len(others) - 1:,} more" if others[1:] else ""
        yield f'{place}: unknown category "{on_one_line(cell_text(value))[:60]}", left out{more}'


def _quoted(names: Sequence[str]) -> str:
    distinct = [f'"{name[:40]}"' for name in dict.fromkeys(names)]
    return ", ".join(distinct[:30]) + (", …" if distinct[30:] else "") or "none"
