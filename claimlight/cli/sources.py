"""`claimlight library source` and `claimlight library sync`"""

import json
import sys
from argparse import Namespace
from typing import Any

from claimlight.errors import BusyError, ClaimlightError, InputError
from claimlight.library.sources.kinds import KINDS
from claimlight.library.sources.subscriptions import Subscriptions
from claimlight.library.sources.syncing import sync
from claimlight.library.store import Library

PUBLIC = "public"
OPTIONS = {
    "key": "Google's API key, or Cofacts' app secret",
    "query": "for Google, the words to follow",
    "publisher": "for Google, the site to follow",
    "language": "for Google, such as en or zh",
    "app_id": "for Cofacts",
    "site": "for a feed on another host, the publisher's own",
    "encoding": "of a CSV sheet; default: utf-8",
    "date_order": "dmy or mdy, for a sheet",
}


def register(actions: Any) -> None:
    source = actions.add_parser("source", help="follow publishers of fact-checks")
    verbs = source.add_subparsers(required=True, metavar="ACTION")

    def verb(parent: Any, name: str, run: Any, summary: str) -> Any:
        parser = parent.add_parser(name, help=summary, description=summary)
        parser.set_defaults(run=run)
        return parser.add_argument

    add = verb(verbs, "add", subscribe, "subscribe to a source, and show its terms")
    named = ", ".join(KINDS)
    add("source", help=f"an address; {named}; or {PUBLIC}, for all that need no key")
    add("url", nargs="?", default="", help="that kind's address, if not its usual one")
    for name, meaning in OPTIONS.items():
        add(f"--{name.replace('_', '-')}", default="", help=meaning)
    add = verb(verbs, "list", list_sources, "print the sources, and how their last syncs went")
    add("--json", action="store_true", help="print one source a line")
    add = verb(verbs, "remove", unsubscribe, "unsubscribe, and take out what the source brought")
    add("id", type=int, metavar="ID")
    add = verb(actions, "sync", sync_sources, "bring the library up to date with its sources")
    add("ids", type=int, nargs="*", metavar="ID", help="default: every source")


def subscribe(arguments: Namespace) -> None:
    options = {name: getattr(arguments, name) for name in OPTIONS}
    if arguments.source == PUBLIC:
        wanted = [(name, "") for name, kind in KINDS.items() if kind.url and not kind.required]
    elif "/" not in arguments.source and "." not in arguments.source:
        wanted = [(arguments.source, arguments.url)]
    elif not arguments.url:
        wanted = [("feed", arguments.source)]
    else:
        raise InputError("give one address at a time")
    subscriptions = Subscriptions(Library())
    for kind, url in wanted:
        source = subscriptions.add(kind, url, options)
        print(f"Subscribed to {source.name}, as source {source.id}")
        if terms := KINDS[kind].terms:
            print(f"  Terms: {terms}")
    print("A running server syncs it now. Otherwise, run: claimlight library sync")


def list_sources(arguments: Namespace) -> None:
    subscriptions = Subscriptions(Library())
    sizes = subscriptions.sizes()
    for source in subscriptions.all():
        synced = source.synced and source.synced.isoformat(" ", "seconds")
        if arguments.json:
            names = "id", "kind", "name", "outcome", "notes", "has_failed"
            fields = {name: getattr(source, name) for name in names}
            fields |= {"url": source.shown_url, "entries": sizes[source.id], "synced": synced}
            print(json.dumps(fields, ensure_ascii=False))
        else:
            print(
                f"{source.id:>4}  {source.name}  ({source.shown_url}), {sizes[source.id]:,} entries"
            )
            print(f"      {synced} UTC: {source.outcome}" if synced else "      Not synced yet")


def unsubscribe(arguments: Namespace) -> None:
    counts = Subscriptions(Library()).remove(arguments.id)
    print(f"Removed the source and {counts['removed']:,} of its fact-checks")


def sync_sources(arguments: Namespace) -> None:
    from claimlight.cli.library import index_ahead

    subscriptions = Subscriptions(library := Library())
    before, failed = library.versions(), []
    chosen = [subscriptions.get(one) for one in arguments.ids] or subscriptions.all()
    for source in chosen:
        try:
            outcome, notes, has_failed = sync(subscriptions, source.id)
        except BusyError:
            outcome, notes, has_failed = "It is being synced by another process", [], False
        for note in notes:
            print(f"{source.name}: {note}", file=sys.stderr)
        print(f"{source.name}: {outcome}", flush=True)
        failed += [source.name] * has_failed
    if not chosen:
        print("There is no source yet. To add one, run: claimlight library source add --help")
    index_ahead(library, len(library.versions().keys() - before.keys()))
    if failed:
        raise ClaimlightError(f"could not sync {', '.join(failed)}")
