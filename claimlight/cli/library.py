"""`claimlight library`"""

import json
import os
import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from claimlight.cli import sources
from claimlight.cli.arguments import positive
from claimlight.errors import InputError
from claimlight.library.entry import FactCheck
from claimlight.library.exporting import export
from claimlight.library.history import History
from claimlight.library.importing import (
    AmbiguousDateError,
    EncodingError,
    Import,
    NoColumnsError,
    read_fact_checks,
)
from claimlight.library.merging import merged, tally
from claimlight.library.store import Library
from claimlight.text.validation import validate

# A server embeds fewer new entries than this faster than a command could load the model.
WORTH_INDEXING = 100
LEAST_SIMILARITY = 0.45
HINTS = {
    AmbiguousDateError: "use --date-order dmy or mdy",
    EncodingError: "use --encoding NAME",
    NoColumnsError: "use --column HEADING=claim and --column HEADING=rating",
}


def register(commands: Any) -> None:
    library = commands.add_parser("library", help="manage the fact-checks")
    actions = library.add_subparsers(required=True, metavar="ACTION")

    def action(name: str, run: Any, summary: str) -> Any:
        parser = actions.add_parser(name, help=summary, description=summary)
        parser.set_defaults(run=run)
        return parser.add_argument

    add = action("import", import_file, "add a CSV, TSV, Excel, JSON Lines or ClaimReview file")
    add("file", type=Path)
    add("--date-order", choices=["dmy", "mdy"], help="how to read a date like 03/04/2021")
    add("--encoding", default="utf-8", help="such as windows-1252 or gbk; default: %(default)s")
    add("--column", action="append", default=[], metavar="HEADING=FIELD", help="map a column")
    add("--sheet", action="append", help="read only the sheets so named, even hidden ones")
    add("--dry-run", action="store_true", help="say what would change, and change nothing")

    add = action("fetch", fetch, "add public collections; with no name, list them and their terms")
    add("names", nargs="*", metavar="NAME")

    add = action("export", export_file, "write everything to .csv, .tsv, .xlsx, .jsonl or .json")
    add("file", type=Path)

    add = action("search", search, "find the fact-checks nearest to a text")
    add("text", metavar="TEXT")
    add("--limit", type=positive(int), default=5, help="default: %(default)s")
    add("--json", action="store_true", help="print one fact-check a line")

    add = action("list", list_entries, "print every fact-check")
    add("--json", action="store_true", help="print one fact-check a line")

    add = action("remove", remove, "remove one fact-check")
    add("id", type=int, metavar="ID")

    add = action("history", history, "print who changed the library, the latest first")
    add("--page", type=positive(int), default=1, help="default: %(default)s")

    add = action("revert", revert, "undo a change in the history, such as a whole import")
    add("number", type=int, metavar="NUMBER")

    sources.register(actions)


def import_file(arguments: Namespace) -> None:
    pairs = [pair.rpartition("=") for pair in arguments.column]
    if not all(heading for heading, *_ in pairs):
        raise InputError('--column takes a heading and its field, as in "Our view=rating"')
    columns = {heading: field for heading, _, field in pairs}
    options = {"encoding": arguments.encoding, "columns": columns, "sheets": arguments.sheet}
    try:
        found = read_fact_checks(arguments.file, arguments.date_order, **options)
    except InputError as error:
        hints = (hint for kind, hint in HINTS.items() if isinstance(error, kind))
        raise InputError("; ".join([str(error), *hints])) from error
    name = os.fsencode(arguments.file.name).decode(errors="replace")
    _store(found, f"Imported {name}", arguments.dry_run)


def fetch(arguments: Namespace) -> None:
    from claimlight.library.collections import COLLECTIONS, fetch_collection
    from claimlight.library.datasets import catalogue

    if unknown := [name for name in arguments.names if name not in COLLECTIONS]:
        raise InputError(f"no collection is named {unknown[0]}; there are {', '.join(COLLECTIONS)}")
    for name in arguments.names or COLLECTIONS:
        print(f"{name}\n  By: {catalogue()[name]['credit']}\n  Terms: {catalogue()[name]['terms']}")
        if arguments.names:
            _store(fetch_collection(name), f"Imported {name}")
    if not arguments.names:
        print("Nothing was added. To add one, run: claimlight library fetch NAME")


def export_file(arguments: Namespace) -> None:
    entries = Library().entries()
    export(entries, arguments.file)
    print(f"Wrote {len(entries):,} fact-checks to {arguments.file}")


def search(arguments: Namespace) -> None:
    validate(arguments.text)
    from claimlight.matching.embedder import Embedder
    from claimlight.matching.message import Message
    from claimlight.matching.search import EntryIndex

    index = EntryIndex.of(Embedder(), Library().entries())
    nearest = index.nearest(Message(arguments.text), arguments.limit)[: arguments.limit]
    matches = [match for match in nearest if match.similarity >= LEAST_SIMILARITY]
    for match in matches:
        _print(match.entry, arguments.json, similarity=round(match.similarity, 3))
    if not matches:
        print("No fact-check is close to that text.", file=sys.stderr)


def list_entries(arguments: Namespace) -> None:
    for entry in Library().entries():
        _print(entry, arguments.json)


def remove(arguments: Namespace) -> None:
    print(f"Removed: {Library().remove(arguments.id).claim}")


def history(arguments: Namespace) -> None:
    for act in History(Library()).newest(page=arguments.page).items:
        print(f"{act.id:>6}  {act.created:%Y-%m-%d %H:%M} UTC  {act.who}: {act.summary}", end="")
        print(f" ({act.changed:,} changed)" if act.changed else "")


def revert(arguments: Namespace) -> None:
    undone, kept, reopened = History(Library()).revert(arguments.number)
    print(f"Put back {undone:,} fact-checks and {reopened:,} reports; {kept:,} had changed since")


def index_ahead(library: Library, added: int) -> None:
    """Embed many new entries now, so that the next check need not."""
    if added >= WORTH_INDEXING:
        from claimlight.matching.embedder import Embedder
        from claimlight.matching.features import FeatureCache

        FeatureCache(Embedder())([text for entry in library.entries() for text in entry.searched])


def _store(found: Import, summary: str, is_a_trial: bool = False) -> None:
    library = Library()
    if is_a_trial:
        counts = tally(merged(library.entries(), found.entries))
    else:
        with library.act(summary):
            counts = library.add(found.entries)
    for note in (*found.passed_over(), *found.notes):
        print(note, file=sys.stderr)
    print(found.summary(counts) + (" (a dry run: nothing was changed)" * is_a_trial), flush=True)
    if not is_a_trial:
        index_ahead(library, counts["added"])


def _print(entry: FactCheck, as_json: bool, **extra: float) -> None:
    if as_json:
        print(json.dumps(asdict(entry) | extra, ensure_ascii=False))
    else:
        source = ", ".join(filter(None, [entry.publisher, entry.date, entry.url]))
        line = f"{entry.id:>6}  {entry.rating:<8}  {entry.claim}"
        print(f"{line}  ({source})" if source else line)
