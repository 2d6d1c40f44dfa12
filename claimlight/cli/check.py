"""`claimlight check`"""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any, get_args

from rich.console import Console
from rich.text import Text

from claimlight.chat.replies import check_reply, reply_language
from claimlight.checker import Checker
from claimlight.cli.arguments import add_model_options, chosen_models
from claimlight.cli.terminal import message_from, printable
from claimlight.errors import InputError
from claimlight.pipeline import Highlight
from claimlight.results import Check


def register(commands: Any) -> None:
    parser = commands.add_parser("check", help="check a message or a file; needs no server")
    given = parser.add_mutually_exclusive_group(required=True).add_argument
    given("text", nargs="?", metavar="TEXT", help="the message, or - to read standard input")
    given("--file", type=Path, metavar="F", help="CSV, TSV, Excel, JSON Lines or plain text")
    add = parser.add_argument
    add("--column", metavar="C", help="the file's column of messages; by default it is found")
    add("--encoding", metavar="NAME", help="the file's, such as windows-1252; default: utf-8")
    add("--out", type=Path, metavar="F", help="write .csv, .tsv, .xlsx, .jsonl or .html")
    add("--json", action="store_true", help="print each Check as one line of JSON")
    add(
        "--highlight",
        choices=get_args(Highlight),
        default="pooling",
        help="how words are weighted; default: %(default)s",
    )
    add_model_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    if arguments.file:
        from claimlight.cli import check_file

        check_file.run(arguments)
        return
    if arguments.column or arguments.encoding or arguments.out:
        raise InputError("--encoding, --column and --out go with --file")
    text = message_from(arguments.text)
    check = Checker(**chosen_models(arguments)).check(text, highlight=arguments.highlight)
    if arguments.json:
        print(json.dumps(check.to_dict(), ensure_ascii=False))
    else:
        Console(soft_wrap=True).print(_report(check))


def _report(check: Check) -> Text:
    reply = check_reply(check, reply_language(check.text))
    report = Text().append(printable(reply.headline), "bold")
    report.append(printable(reply.text.removeprefix(reply.headline)) + "\n\n")
    for segment in check.segments:
        style = "bold underline red" if segment.weight >= 0.5 else "underline yellow"
        report.append(printable(segment.text), style if segment.weight else "")
    report.rstrip()
    return report
