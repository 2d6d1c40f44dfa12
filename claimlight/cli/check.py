"""`claimlight check`"""

import json
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import Any, get_args

from rich.console import Console
from rich.text import Text

from claimlight.chat.replies import check_reply, reply_language
from claimlight.checker import checker_with
from claimlight.cli.arguments import add_model_options, chosen_models
from claimlight.cli.terminal import message_from, printable
from claimlight.errors import InputError
from claimlight.parts import Parts
from claimlight.pipeline import Highlight
from claimlight.results import Check
from claimlight.tables.writing import new_file


def register(commands: Any) -> None:
    parser = commands.add_parser("check", help="check a message or a file; needs no server")
    add, given = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("text", nargs="?", metavar="TEXT", help="the message or caption; - reads standard input")
    given("--file", type=Path, metavar="F", help="CSV, TSV, Excel, JSON Lines or plain text")
    given("--image", type=Path, metavar="F", help="a screenshot: PNG, JPEG, WebP or HEIC")
    add("--column", metavar="C", help="the file's column of messages; by default it is found")
    add("--encoding", metavar="NAME", help="the file's, such as windows-1252; default: utf-8")
    add(
        "--out",
        type=Path,
        metavar="F",
        help="write .csv, .tsv, .xlsx, .jsonl or .html; .jpg for --image",
    )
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
    if (arguments.text is None) == (arguments.file is None) and not arguments.image:
        raise InputError("give one of TEXT, --file and --image (see `claimlight check --help`)")
    if arguments.file:
        from claimlight.cli import check_file

        check_file.run(arguments)
        return
    if arguments.column or arguments.encoding or (arguments.out and not arguments.image):
        raise InputError("--encoding, --column and --out go with --file")
    text = "" if arguments.text is None else message_from(arguments.text)
    parts = Parts(**chosen_models(arguments))
    if arguments.image:
        check = _check_picture(arguments, text, parts)
    else:
        check = checker_with(parts).check(text, highlight=arguments.highlight)
    if arguments.json:
        print(json.dumps(check.to_dict(), ensure_ascii=False))
    else:
        Console(soft_wrap=True).print(_report(check))


def _check_picture(arguments: Namespace, caption: str, parts: Parts) -> Check:
    from claimlight.chat.picture_message import PictureMessage
    from claimlight.pictures.opening import LARGEST_BYTES

    path, out = arguments.image, arguments.out
    if not path.is_file():
        raise InputError(f"there is no file at {path}")
    if out and out.exists() and out.samefile(path):
        raise InputError("--out would overwrite the picture; choose another name")
    with (
        path.open("rb") as file,
        new_file(out, (".jpg", ".jpeg")) if out else nullcontext() as partial,
    ):
        message = PictureMessage.of(file.read(LARGEST_BYTES + 1), caption, parts)
        check = message.check(checker_with(parts), arguments.highlight)
        if partial:
            partial.write_bytes(message.marked(check).jpeg)
    return check


def _report(check: Check) -> Text:
    reply = check_reply(check, reply_language(check.text))
    report = Text().append(printable(reply.headline), "bold")
    report.append(printable(reply.text.removeprefix(reply.headline)) + "\n\n")
    for segment in check.segments:
        style = "bold underline red" if segment.weight >= 0.5 else "underline yellow"
        report.append(printable(segment.text), style if segment.weight else "")
    report.rstrip()
    return report
