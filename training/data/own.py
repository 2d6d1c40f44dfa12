"""Read a user's own labelled messages as a corpus."""

import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from claimlight.errors import InputError
from claimlight.library.ratings import normalise_rating
from claimlight.results import VERDICT_OF_RATING
from claimlight.tables.cells import normalise_name
from claimlight.tables.files import read_rows
from claimlight.tables.header import Columns, Row
from claimlight.text.language import has_chinese
from claimlight.text.validation import validate

from .corpus import Corpus
from .examples import Example, Label, Split, letters
from .sources import written

COLUMNS = Columns(
    names={
        "text": [
            *("text", "message", "tweet", "post", "content", "claim", "statement"),
            *("文本", "消息", "内容", "內容", "说法"),
        ],
        "label": ["label", "verdict", "rating", "class", "标签", "標籤", "结论", "評級", "评级"],
    },
    required=("text", "label"),
)
FEWEST_PER_CLASS = 15
HELD_OUT_SHARE = 0.15
SHOWN = 5


def own_corpus(path: Path, seed: int, language: str | None = None) -> Corpus:
    """Read a user's file, merge copies of a message, and split within each class."""
    groups = defaultdict(list)
    for example in _distinct(_examples(path)):
        if language in (None, example.language):
            groups[example.label].append(example)
    counts = {label: len(groups[label]) for label in VERDICT_OF_RATING.values()}
    found = ", ".join(f"{count} {label}" for label, count in counts.items())
    if sorted(counts.values())[0] == 0 < sum(counts.values()):
        raise InputError(f"{path} has one class only ({found}); it needs both fake and real")
    if min(counts.values()) < FEWEST_PER_CLASS:
        raise InputError(
            f"{path} has too few rows: {found}, not counting copies; "
            f"it needs {FEWEST_PER_CLASS} of each, and hundreds are better"
        )
    rng, examples = random.Random(seed), []
    for label in sorted(groups):
        rng.shuffle(group := groups[label])
        size = round(len(group) * HELD_OUT_SHARE)
        examples += [replace(one, split="test") for one in group[:size]]
        examples += [replace(one, split="dev") for one in group[size : 2 * size]] + group[
            2 * size :
        ]
    # Without some chat, the classifier would forget that a greeting is no claim.
    chat = [one for one in written() if (one.label, one.split) == ("no_claim", "train")]
    examples += rng.sample(chat, min(len(chat), len(examples) // 4))
    return Corpus(*([one for one in examples if one.split == split] for split in get_args(Split)))


def _examples(path: Path) -> list[Example]:
    rows = read_rows(path, COLUMNS)
    if missing := [name for name in COLUMNS.required if not any(name in r.values for r in rows)]:
        cause = f"no {missing[0]} column" if rows else "too few rows: none"
        raise InputError(f"{path} has {cause}")
    filled = [row for row in rows if _is_usable(row)]
    _note(
        "with no label, or with text that is empty, too long or invalid",
        [row.place for row in rows if not _is_usable(row)],
    )
    if unknown := {_cell(row, "label"): row.place for row in filled[::-1] if not _label(row)}:
        some = ", ".join(
            f"{label[:30]!r} ({place})" for label, place in [*unknown.items()][-SHOWN:]
        )
        raise InputError(f"{path} has unknown labels: {some}; write fake, real or no_claim")
    return [
        Example(text, label, "zh" if has_chinese(text) else "en", "own", "train")
        for row in filled
        if (text := _cell(row, "text")) and (label := _label(row))
    ]


def _distinct(examples: Sequence[Example]) -> list[Example]:
    copies = defaultdict(list)
    for example in examples:
        copies[letters(example.text)].append(example)
    _note("with no words", [repr(one.text[:30]) for one in copies.pop("", [])])
    agree = {key: len({one.label for one in same}) == 1 for key, same in copies.items()}
    _note(
        "labelled both ways", [repr(copies[key][0].text[:30]) for key in copies if not agree[key]]
    )
    return [copies[key][0] for key in sorted(copies) if agree[key]]


def _label(row: Row) -> Label | None:
    """Read a row's label. 0 and 1 are unknown, as either may mean fake."""
    name = _cell(row, "label")
    return (
        "no_claim"
        if normalise_name(name) == "noclaim"
        else VERDICT_OF_RATING.get(normalise_rating(name))
    )


def _cell(row: Row, field: str) -> str:
    value = row.values.get(field)
    return "" if value is None else " ".join(str(value).split())


def _is_usable(row: Row) -> bool:
    try:
        return bool(validate(_cell(row, "text")) and _cell(row, "label"))
    except InputError:
        return False


def _note(kind: str, places: Sequence[str]) -> None:
    if places:
        print(f"Left out {len(places)} {kind}: {', '.join(places[:SHOWN])}", file=sys.stderr)
