"""`claimlight backup` and `claimlight restore`"""

from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import Any
from uuid import uuid4

from claimlight.library.store import Library
from claimlight.paths import user_data_folder
from claimlight.storage.backup import back_up, restore
from claimlight.storage.database import Database
from claimlight.storage.queries import utc_now

COUNTED = {
    "fact_checks": "fact-check",
    "reports": "report",
    "shares": "shared check",
    "sources": "source",
    "editors": "account",
}


def register(commands: Any) -> None:
    for name, run, summary in [
        ("backup", run_backup, "save everything that is stored to one file"),
        ("restore", run_restore, "replace everything that is stored by a backup"),
    ]:
        parser = commands.add_parser(name, help=summary, description=summary)
        parser.add_argument("file", type=Path)
        parser.set_defaults(run=run)


def run_backup(arguments: Namespace) -> None:
    print(f"Saved {_contents(back_up(Library().database, arguments.file))} to {arguments.file}")


def run_restore(arguments: Namespace) -> None:
    set_aside = user_data_folder() / f"before-restore-{utc_now():%Y-%m-%d}-{uuid4().hex[:6]}.db"
    print(f"Restored {_contents(restore(Database(), arguments.file, set_aside))}")
    print(f"What was there before is saved as {set_aside}")


def _contents(rows: Counter[str]) -> str:
    return ", ".join(
        f"{rows[table]:,} {name}{'s' * (rows[table] != 1)}" for table, name in COUNTED.items()
    )
