"""Describe a classifier that was trained on a user's file."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from sklearn.metrics import accuracy_score, f1_score

from claimlight.checker import Checker

from ..data.corpus import Corpus
from ..recipe import Schedule

LABELS = ("fake", "real")
VERDICTS = ("fake", "real", "unsure", "no_claim")

CARD = """\
# Model card

A claimlight classifier, trained on `{name}`. It scores wording; it does not know what is true.
Serve it with `claimlight serve --classifier FOLDER`.

Of that file's distinct messages, {train} were trained on, {dev} set the thresholds, and {test} were
kept for the figures below. Messages from another source or time will do worse. Few test messages
give rough figures, and rewordings of one rumour on both sides of the split flatter them.

| Measure, cutting the score at 0.5 | Result |
|---|---|
| Accuracy | {accuracy:.1%} |
| Macro F1 | {f1:.1%} |

## Confusion matrix

{leans}

## Verdicts, from wording alone

{verdicts}

## Training

{options}

Where `start_from` is `shipped`, the terms of the shipped classifier's data apply to this one too.
"""


def write_card(folder: Path, data: Path, recipe: Schedule, corpus: Corpus) -> None:
    checker = Checker(classifier=folder, library=False)
    tested = [example for example in corpus.test if example.label in LABELS]
    checks = [checker.check(example.text) for example in tested]
    truth: list[str] = [example.label for example in tested]
    leans = ["fake" if check.fake_probability >= 0.5 else "real" for check in checks]
    sizes = {name: sum(e.source == "own" for e in split) for name, split in vars(corpus).items()}
    card = CARD.format(
        name=data.name,
        **sizes,
        accuracy=accuracy_score(truth, leans),
        f1=f1_score(truth, leans, average="macro"),
        leans=_matrix(truth, leans, LABELS),
        verdicts=_matrix(truth, [check.verdict for check in checks], VERDICTS),
        options=", ".join(f"`{name}={value}`" for name, value in asdict(recipe).items()),
    )
    (folder / "README.md").write_text(card, encoding="utf-8")


def _matrix(truth: Sequence[str], given: Sequence[str], columns: Sequence[str]) -> str:
    pairs = list(zip(truth, given, strict=True))
    rows = [["Labelled", *(f"Called {one}" for one in columns)], ["---"] * (len(columns) + 1)]
    rows += [[label, *(str(pairs.count((label, one))) for one in columns)] for label in LABELS]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
