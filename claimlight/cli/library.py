"""`claimlight library`"""

import json
import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tqdm import tqdm

from claimlight.cli.arguments import positive
from claimlight.errors import InputError
from claimlight.library.entry import FactCheck
from claimlight.library.exporting import export
from claimlight.library.importing import Import, read_fact_checks
from claimlight.library.store import Library
from claimlight.text.validation import validate

# A server embeds fewer new entries than this faster than a command could load the model.
WORTH_INDEXING = 100
LEAST_SIMILARITY = 0.45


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


def import_file(arguments: Namespace) -> None:
    _store(read_fact_checks(arguments.file, arguments.date_order))


def fetch(arguments: Namespace) -> None:
    from claimlight.library.collections import COLLECTIONS, fetch_collection
    from claimlight.library.datasets import catalogue

    if unknown := [name for name in arguments.names if name not in COLLECTIONS]:
        raise InputError(f"no collection is named {unknown[0]}; there are {', '.join(COLLECTIONS)}")
    for name in arguments.names or COLLECTIONS:
        print(f"{name}\n  By: {catalogue()[name]['credit']}\n  Terms: {catalogue()[name]['terms']}")
        if arguments.names:
            _store(fetch_collection(name))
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


def _store(found: Import) -> None:
    library = Library()
    counts = library.add(tqdm(found.entries, "Storing", unit=" entries", leave=False, delay=1))
    for note in found.notes:
        print(note, file=sys.stderr)
    print(found.summary(counts), flush=True)
    if counts["added"] >= WORTH_INDEXING:
        from claimlight.matching.embedder import Embedder
        from claimlight.matching.indexer import LibrarySearch

        LibrarySearch(library, Embedder()).refresh()


def _print(entry: FactCheck, as_json: bool, **extra: float) -> None:
    if as_json:
        print(json.dumps(asdict(entry) | extra, ensure_ascii=False))
    else:
        source = ", ".join(filter(None, [entry.publisher, entry.date, entry.url]))
        line = f"{entry.id:>6}  {entry.rating:<8}  {entry.claim}"
        print(f"{line}  ({source})" if source else line)
