"""`claimlight check --file`"""

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from tqdm import tqdm

from claimlight.chat.replies import check_reply, reply_language
from claimlight.checker import Checker
from claimlight.cli.arguments import chosen_models
from claimlight.cli.file_results import SUFFIXES, Checked, check_rows, write_report, write_results
from claimlight.cli.terminal import printable
from claimlight.errors import InputError
from claimlight.tables.grids import UTF8, EncodingError, not_in_encoding
from claimlight.tables.messages import MessageFile, open_messages
from claimlight.tables.writing import new_file
from claimlight.text.words import shortened

CHARACTERS_SHOWN = 100


def run(arguments: Namespace) -> None:
    path, out = arguments.file, arguments.out
    encoding = arguments.encoding or UTF8
    try:
        messages = open_messages(path, arguments.column, encoding)
        if out and out.exists() and out.samefile(path):
            raise InputError("--out would overwrite the file that is being checked")
        count, columns = _survey(path, messages, encoding)
    except EncodingError as error:
        raise InputError(f"{error}. To choose an encoding, give --encoding NAME") from error
    checker = Checker(**chosen_models(arguments))
    checked = check_rows(messages.rows(), partial(checker.check_all, highlight=arguments.highlight))
    counts: Counter[str] = Counter()
    with new_file(out, SUFFIXES) if out else nullcontext() as file:
        for note in messages.notes:
            print(printable(note), file=sys.stderr)
        progress = tqdm(checked, f'Checking "{printable(messages.column)}"', count, unit=" rows")
        announced = _announced(progress, counts, arguments)
        if not file:
            for _ in announced:
                pass
        elif file.suffix.lower() == ".html":
            write_report(file, path.name, announced)
        else:
            write_results(file, columns, announced)
    print(_totals(counts) + (f". Wrote {out}" if out else ""), file=sys.stderr)


def _survey(path: Path, messages: MessageFile, encoding: str) -> tuple[int, list[str]]:
    """Count the rows and list the columns, in a first pass that also finds a broken file early."""
    count, good, columns, first_fault = 0, 0, {}, ""
    for row in messages.rows():
        count, good = count + 1, good + (not row.fault)
        columns.update(dict.fromkeys(row.values))
        first_fault = first_fault or f" ({row.place}: {row.fault})"
    if not good:
        kind = EncodingError if not_in_encoding(encoding) in first_fault else InputError
        raise kind(f"{path} holds no message to check{first_fault}")
    return count, list(columns)


def _announced(
    checked: Iterable[Checked], counts: Counter[str], arguments: Namespace
) -> Iterator[Checked]:
    """Prints and counts each row on its way."""
    for row, check in checked:
        counts[check.verdict.replace("_", " ") if check else "not checked"] += 1
        if not check:
            tqdm.write(printable(f"{row.place}: not checked: {row.fault}"), sys.stderr)
        elif arguments.json:
            _print(json.dumps(check.to_dict(), ensure_ascii=False))
        elif not arguments.out:
            text = shortened(" ".join(check.text.split()), CHARACTERS_SHOWN)
            if check.basis == "fact_check":
                text += f"  [{check_reply(check, reply_language(check.text)).headline}]"
            _print(printable(f"{row.place}  {check.verdict:<8}  {text}"))
        yield row, check


def _totals(counts: Counter[str]) -> str:
    each = ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
    return f"{counts.total():,} {'row' if counts.total() == 1 else 'rows'}: {each}"


def _print(line: str) -> None:
    """Print a line, clearing the progress bar first if the output is a terminal."""
    with tqdm.external_write_mode() if sys.stdout.isatty() else nullcontext():
        print(line, flush=True)
