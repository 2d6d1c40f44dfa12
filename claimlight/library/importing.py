"""Turn a file into fact-checks, naming all that is passed over or needs a person's eye."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from claimlight.errors import InputError
from claimlight.library.claimreview import reviews_in_page, unwrap
from claimlight.library.columns import COLUMNS
from claimlight.library.entry import FactCheck
from claimlight.library.fields import LONGEST_FIELD, read_entry, revision
from claimlight.library.omissions import (
    NoColumnsError,
    check_names,
    nothing_found,
    other_categories,
    passed_over,
)
from claimlight.tables.dates import AmbiguousDateError, DateOrder, infer_order
from claimlight.tables.files import JSON_SUFFIXES, json_records, read_text, readable_suffix
from claimlight.tables.grids import UTF8, EncodingError
from claimlight.tables.header import Row
from claimlight.tables.sheets import SheetReport, Steering, read_records, read_sheets

__all__ = [
    "COLUMNS",
    "LONGEST_FIELD",
    "AmbiguousDateError",
    "EncodingError",
    "Import",
    "NoColumnsError",
    "from_rows",
    "preview",
    "read_entry",
    "read_fact_checks",
]

PAGE_SUFFIXES = (".html", ".htm")


@dataclass
class Import:
    """The fact-checks that a file gave, with notes on its doubtful rows.

    With a `fault` there are none, but `sheets` still shows what the file holds.
    """

    entries: list[FactCheck] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: int = 0
    sheets: list[SheetReport] = field(default_factory=list)
    fault: InputError | None = None

    def summary(self, stored: Counter[str]) -> str:
        return (
            f"Added {stored['added']:,}, updated {stored['updated']:,}, "
            f"already there {stored['unchanged']:,}, skipped {self.skipped:,}"
        )

    def passed_over(self) -> list[str]:
        """Give a sentence for each sheet, filled column, title and run of hidden rows not used."""
        return [sentence for sheet in self.sheets for sentence in passed_over(sheet)]


def read_fact_checks(
    path: Path,
    date_order: DateOrder | None = None,
    *,
    encoding: str = UTF8,
    columns: Mapping[str, str] | None = None,
    sheets: Collection[str] | None = None,
) -> Import:
    """Read a file as `preview` does, but raise its fault."""
    found = preview(path, date_order, encoding=encoding, columns=columns, sheets=sheets)
    if found.fault:
        raise found.fault
    return found


def preview(
    path: Path,
    date_order: DateOrder | None = None,
    *,
    encoding: str = UTF8,
    columns: Mapping[str, str] | None = None,
    sheets: Collection[str] | None = None,
) -> Import:
    """Read a file. Raises InputError only if not even its headings can be shown.

    `columns` maps headings to fields of `COLUMNS`, or to "" to pass them over. `sheets` names
    those to read; by default, every visible one.
    """
    steering = Steering(COLUMNS, columns or {}, sheets)
    rows, reports = _read(path, steering, encoding)
    try:
        check_names(path, steering, reports)
        found = replace(from_rows(rows, date_order), sheets=reports)
    except InputError as error:
        return Import(sheets=reports, fault=error)
    found.skipped += sum(len(sheet.hidden_rows) for sheet in reports if sheet.is_read)
    if not found.entries:
        found.fault = nothing_found(path, reports)
    return found


def from_rows(rows: Sequence[Row], date_order: DateOrder | None = None) -> Import:
    date_order = date_order or infer_order(row.values.get("date") for row in rows)
    found = Import()
    first_places: dict[str, str] = {}
    stated_times = []
    for row in tqdm(rows, "Reading", unit=" rows", leave=False, delay=1):
        try:
            if row.fault:
                raise ValueError(row.fault)
            entry, notes = read_entry(row.values, date_order)
        except ValueError as error:
            kind = type(error) if isinstance(error, InputError) else InputError
            raise kind(f"{row.place}: {error}. Nothing was imported") from error
        first_place = first_places.setdefault(entry.fingerprint, row.place)
        is_rated = entry.original_rating or entry.rating != "unrated"
        if not entry.claim:
            notes = ["skipped: it has no claim"]
        elif not (is_rated or entry.url or entry.explanation):
            # Such as a heading between groups of rows, or a note under the table.
            notes = ["skipped: it has no rating, link or explanation"]
        elif first_place != row.place:
            notes = [f"skipped: it repeats {first_place}"]
        else:
            found.entries.append(entry)
            stated_times.append(revision(row.values.get("revised")) or 0)
        found.notes += [f"{row.place}: {note}" for note in notes]
    found.skipped = len(rows) - len(found.entries)
    found.notes += other_categories(rows)
    _keep_order(found.entries, stated_times)
    return found


def _read(path: Path, steering: Steering, encoding: str) -> tuple[list[Row], list[SheetReport]]:
    suffix = readable_suffix(path, encoding, also=PAGE_SUFFIXES)
    if suffix in PAGE_SUFFIXES:
        reviews = enumerate(reviews_in_page(read_text(path, encoding)), start=1)
        records = (Row(f"review {number}", review) for number, review in reviews)
    elif suffix in JSON_SUFFIXES:
        records = (Row(place, record) for place, record in json_records(path, unwrap, encoding))
    else:
        return read_sheets(path, steering, encoding)
    rows, columns = read_records(records, steering)
    if rows and not any("claim" in row.values for row in rows):
        return [], [SheetReport("", "no columns", len(rows), columns)]
    return rows, [SheetReport("", "", len(rows), columns)]


def _keep_order(entries: list[FactCheck], stated_times: Sequence[int]) -> None:
    """Space out the revisions that were brought back from the future, in their stated order."""
    moved = [at for at, entry in enumerate(entries) if entry.revised < stated_times[at]]
    latest = min((entries[at].revised for at in moved), default=0)
    moved.sort(key=stated_times.__getitem__)
    for rank, at in enumerate(reversed(moved), start=1):
        entries[at] = replace(entries[at], revised=latest - rank)
