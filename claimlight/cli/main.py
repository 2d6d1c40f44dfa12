"""The `claimlight` command. Subcommands import models and servers only when they run."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from io import TextIOWrapper
from typing import NoReturn

from safetensors import SafetensorError

from claimlight.cli import backup, bench, channels, check, evaluate, library, probe, serve, train
from claimlight.errors import ClaimlightError, InputError


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if isinstance(sys.stdout, TextIOWrapper):
        # The locale's own encoding may have no Chinese.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    parser = Parser(prog="claimlight", description="Is this message fake, and which words say so?")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (serve, check, probe, library, backup, channels, train, evaluate, bench):
        command.register(commands)
    try:
        arguments = parser.parse_args(argv)
        arguments.run(arguments)
    except BrokenPipeError:
        # A reader such as `head` has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ClaimlightError, OSError, SafetensorError) as error:
        print("claimlight:", *str(error).splitlines(), file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    return 0
