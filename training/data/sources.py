"""One reader for each data set."""

import csv
import html
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from claimlight.library.datasets import dataset_files, read_dataset_table
from claimlight.paths import shipped

from .examples import Example, Label, Split, fingerprint, split_by_hash
from .forwards import forwards

FEWEST_LETTERS = 10
CHINESE_RATINGS: dict[str, Label] = {"假": "fake", "真": "real"}
SPLITS: dict[str, Split] = {"train": "train", "val": "dev", "test": "test"}


def constraint() -> Iterator[Example]:
    for path, split in zip(dataset_files("constraint"), SPLITS.values(), strict=True):
        for row in read_dataset_table(path):
            yield Example(
                row["tweet"], row["label"], "en", "constraint", _lend(split, row["tweet"])
            )


def constraint_as_published() -> list[tuple[str, str]]:
    """Read CONSTRAINT's own training split, with nothing removed."""
    rows = read_dataset_table(dataset_files("constraint")[0])
    return [(row["tweet"], row["label"]) for row in rows]


def coaid() -> Iterator[Example]:
    for path in dataset_files("coaid"):
        label: Label = "fake" if "Fake" in path.name else "real"
        for row in read_dataset_table(path):
            title = row["title"].strip('" ')
            # Many real titles are questions or page headings, which claim nothing.
            if "?" not in title and len(title.split()) >= 6:
                yield Example(title, label, "en", "coaid", "train")


def liar() -> Iterator[Example]:
    labels: dict[str, Label] = {
        "pants-fire": "fake",
        "false": "fake",
        "mostly-true": "real",
        "true": "real",
    }
    for row in _bare_tsv(*dataset_files("liar")):
        if row[1] in labels:
            yield Example(row[2], labels[row[1]], "en", "liar", "train")


def weibo21() -> Iterator[Example]:
    with dataset_files("weibo21")[0].open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            # Its real posts mix news, which has a bracketed headline, with personal remarks.
            real: Label = "real" if "【" in row["text"] else "not_fake"
            label: Label = "fake" if row["label"] else real
            split = _lend(SPLITS[row["split"]], row["text"])
            yield Example(row["text"], label, "zh", "weibo21", split)


def cofacts() -> Iterator[Example]:
    """Read the forwards, opinions included, so that being a forward predicts nothing."""
    labels: dict[str, Label] = {"RUMOR": "fake", "NOT_RUMOR": "real"}
    for one in forwards():
        if one.verdict and len(fingerprint(one.text)) >= FEWEST_LETTERS:
            yield Example(one.text, labels.get(one.verdict, "not_fake"), "zh", "cofacts", one.split)


def guokr() -> Iterator[Example]:
    for path in dataset_files("guokr"):
        for row in read_dataset_table(path):
            if label := CHINESE_RATINGS.get(row["LiuyanType"]):
                yield Example(row["title"], label, "zh", "guokr", "train")


def thucnews() -> Iterator[Example]:
    for row in _bare_tsv(dataset_files("thucnews")[0]):
        yield Example(row[0], "not_fake", "zh", "thucnews", "train")


def covid_rumor() -> Iterator[Example]:
    labels: dict[str, Label] = {"F": "fake", "T": "real"}
    for path in dataset_files("covid_rumor"):
        for row in read_dataset_table(path, header=None):
            if row[1] in labels:
                yield _held_out(row[2], labels[row[1]], "en", "covid_rumor")


def jiaozhen() -> Iterator[Example]:
    for row in _json(*dataset_files("jiaozhen")):
        if label := CHINESE_RATINGS.get(row["result"]):
            yield _held_out(row["title"], label, "zh", "jiaozhen")


def snopes() -> Iterator[Example]:
    labels: dict[str, Label] = {"false": "fake", "true": "real"}
    for row in map(json.loads, dataset_files("snopes2020")[0].read_bytes().splitlines()):
        if row["evaluation"] in labels and row["statement"]:
            yield _held_out(row["statement"], labels[row["evaluation"]], "en", "snopes")


def sms_spam() -> Iterator[Example]:
    for row in _bare_tsv(*dataset_files("sms_spam")):
        if row[0] == "ham":
            yield _chat(html.unescape(row[1]), "en", "sms_spam")


def clinc150() -> Iterator[Example]:
    utterances = _json(*dataset_files("clinc150"))
    for name, split in SPLITS.items():
        for text, _ in utterances[name]:
            yield Example(text, "no_claim", "en", "clinc150", split)


def chatterbot() -> Iterator[Example]:
    for path in dataset_files("chatterbot"):
        for turns in yaml.safe_load(path.read_text(encoding="utf-8"))["conversations"]:
            for turn in turns if isinstance(turns, list) else [turns]:
                yield _chat(str(turn), "zh", "chatterbot")


def smp2017() -> Iterator[Example]:
    for row in read_dataset_table(*dataset_files("smp2017"), sep="\t"):
        yield _chat(row["Sentence"], "zh", "smp2017")


def ewect() -> Iterator[Example]:
    for row in _json(dataset_files("ewect")[0]):
        # Posts with the other emotions often retell news.
        if row["label"] in {"happy", "sad"}:
            yield _chat(row["content"], "zh", "ewect")


def written() -> Iterator[Example]:
    """Model-written statements. A subject's rows stay together, in both languages."""
    for path in sorted((shipped("data") / "written").glob("*.tsv")):
        for row in read_dataset_table(path, sep="\t", quoting=csv.QUOTE_NONE):
            split = split_by_hash(row["subject"], dev=10, test=10)
            for language in ("en", "zh"):
                yield Example(row[language], row["label"], language, "written", split)


READERS: list[Callable[[], Iterator[Example]]] = [
    constraint,
    weibo21,
    cofacts,
    written,
    coaid,
    liar,
    guokr,
    thucnews,
    covid_rumor,
    jiaozhen,
    snopes,
    sms_spam,
    clinc150,
    chatterbot,
    smp2017,
    ewect,
]


def _lend(split: Split, text: str) -> Split:
    """Move most of a published validation split to training, where it is worth more."""
    return split_by_hash(fingerprint(text), dev=25, test=0) if split == "dev" else split


def _chat(text: str, language: str, source: str) -> Example:
    return Example(text, "no_claim", language, source, split_by_hash(fingerprint(text)))


def _held_out(text: str, label: Label, language: str, source: str) -> Example:
    """Make an example that is never trained on: half set the thresholds, half test them."""
    return Example(text, label, language, source, split_by_hash(fingerprint(text), 50, 50))


def _bare_tsv(path: Path) -> list[dict[Any, Any]]:
    return read_dataset_table(path, sep="\t", header=None, quoting=csv.QUOTE_NONE)


def _json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
