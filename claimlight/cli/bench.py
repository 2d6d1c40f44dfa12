"""`claimlight bench`"""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from claimlight.cli.arguments import DEFAULT, positive
from claimlight.cli.terminal import research_extra
from claimlight.errors import InputError

USUAL = ["highlight", "check", "library", "chat", "length", "parity"]
ON_REAL_DATA = ["search", "joined", "scale", "pictures"]
BESIDE_A_RELEASE = ["release", "files"]


def register(commands: Any) -> None:
    parser = commands.add_parser("bench", help="measure speed and memory, beside peers")
    add = parser.add_argument
    choices = [*USUAL, *ON_REAL_DATA, *BESIDE_A_RELEASE, "probe", "load", "fuzz"]
    add("--only", nargs="+", choices=choices, help=f"default: {' '.join(USUAL)}")
    add("--release", type=Path, metavar="PYTHON", help="another's; needed for release and files")
    add("--repeats", type=positive(int), default=60, help=f"texts for a comparison; {DEFAULT}")
    add("--textattack", type=Path, metavar="PYTHON", help="its environment's; needed for probe")
    add("--minutes", type=positive(float), default=10, help=f"of load; {DEFAULT}")
    add("--json", action="store_true", help="print one comparison a line, as JSON")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    names = arguments.only or ([*USUAL, "probe"] if arguments.textattack else USUAL)
    if "probe" in names and not (arguments.textattack and arguments.textattack.is_file()):
        raise InputError("probe needs --textattack, with the Python of TextAttack's environment")
    if {*names} & {*BESIDE_A_RELEASE} and not (arguments.release and arguments.release.is_file()):
        raise InputError("release and files need --release, with the Python of another claimlight")
    with research_extra():
        from claimlight.training.bench import fuzz, models, pictures, probe, real, scale, server

    repeats = arguments.repeats
    benchmarks = {
        "highlight": models.highlight(repeats),
        "check": models.check(repeats),
        "library": models.library(repeats),
        "chat": server.chat(repeats),
        "length": models.length(repeats),
        "parity": models.parity(repeats),
        "search": real.search(repeats),
        "joined": real.joined(repeats),
        "scale": scale.scale(repeats),
        "pictures": pictures.pictures(repeats),
        "release": real.release(repeats, arguments.release),
        "files": real.files(repeats, arguments.release),
        "fuzz": fuzz.fuzz(repeats),
        "probe": probe.probe(repeats, arguments.textattack),
        "load": server.load(arguments.minutes),
    }
    table = Table("Work", "Side", "Median ms", "95th ms", "Peak MB", "Mean ms", "Second ÷ first")
    for comparison in (one for name in names for one in benchmarks[name]):
        if arguments.json:
            print(json.dumps(asdict(comparison) | {"ratio": comparison.ratio}), flush=True)
        table.add_row(comparison.work, *_cells(comparison.first))
        table.add_row(comparison.note, *_cells(comparison.second), str(comparison.ratio))
        table.add_section()
    if not arguments.json:
        Console().print(table)


def _cells(timing: Any) -> list[str]:
    return ["" if value is None else str(value) for value in vars(timing).values()]
