"""Messages with their signs: see data/signs/README.md."""

import csv
import html
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import regex

from claimlight.library.datasets import dataset_files, read_dataset_table
from claimlight.paths import shipped
from claimlight.results import Sign
from claimlight.text.language import has_chinese
from claimlight.wording.tags import unmarked

from ..data import sources
from ..data.examples import Split, fingerprint
from ..data.forwards import forwards
from ..data.statements import statement_rows

# Characters of a long message's opening, and of its end, that were labelled.
LABELLED_ENGLISH, LABELLED_CHINESE = 400, 170

CHAT_READERS = (
    sources.sms_spam,
    sources.clinc150,
    sources.chatterbot,
    sources.smp2017,
    sources.ewect,
)


@dataclass(frozen=True)
class SignExample:
    """A message with its signs.

    `source` is a data set, `chat`, or the label of a model-written message.
    """

    text: str
    source: str
    is_scam: bool = False
    signs: tuple[Sign, ...] = ()

    @property
    def language(self) -> str:
        return "zh" if has_chinese(self.text) else "en"


def examples(split: Split) -> list[SignExample]:
    """Gather a split's messages. The held-out scams, notices and warnings have no signs marked."""
    held_out = {name: held_out_scams(name) for name in ("dev", "test")}
    if split != "train":
        return [*labelled(split), *held_out[split], *chat(split)]
    seen = {fingerprint(one.text) for own in held_out.values() for one in own}
    unseen = (one for one in _written() if fingerprint(one.text) not in seen)
    return [*labelled(split), *unseen, *chat(split)]


def labelled(split: Split) -> Iterator[SignExample]:
    texts = _real_messages()
    for row in _rows("labels.tsv"):
        if row["split"] == split:
            found = regex.findall(r"(\w+):(\d+)-(\d+)", row["signs"])
            signs = tuple(Sign(int(start), int(end), kind) for kind, start, end in found)
            source, number = row["id"].split(":")
            yield SignExample(
                _ends(texts[source][int(number)]), source, row["label"] == "scam", signs
            )


def chat(split: Split) -> list[SignExample]:
    return [
        SignExample(one.text, "chat")
        for read in CHAT_READERS
        for one in read()
        if one.split == split
    ]


def _written() -> Iterator[SignExample]:
    for row in _rows("written-*.tsv"):
        text, signs = unmarked(row["text"])
        yield SignExample(text, f"written {row['label']}", row["label"] == "scam", signs)
    for one in sources.written():
        if one.split == "train" and one.label != "fake":
            yield SignExample(one.text, "statement")


def held_out_scams(split: str) -> list[SignExample]:
    rows = statement_rows(f"scams-{split}")
    return [SignExample(row.text, f"written {row.label}", row.label == "scam") for row in rows]


def _real_messages() -> dict[str, list[str]]:
    def lines(name: str) -> list[bytes]:
        return dataset_files(name)[0].read_bytes().splitlines()

    hoaxes = json.loads(dataset_files("hoax_sites_2018")[0].read_bytes())
    return {
        "cofacts": [one.text for one in forwards()],
        "clan": [row["Social Media Post"] for row in read_dataset_table(*dataset_files("clan"))],
        "sms_spam": [html.unescape(line.decode().partition("\t")[2]) for line in lines("sms_spam")],
        "hoax_sites_2018": [row["claim"] for row in hoaxes],
        **{name: [json.loads(line)["text"] for line in lines(name)] for name in ("weibo21", "ced")},
    }


def _ends(text: str) -> str:
    most = LABELLED_CHINESE if has_chinese(text) else LABELLED_ENGLISH
    return text if len(text) <= 2 * most else f"{text[:most]}\n{text[-most:]}"


def _rows(pattern: str) -> Iterator[dict[str, Any]]:
    for path in sorted((shipped("data") / "signs").glob(pattern)):
        yield from read_dataset_table(path, sep="\t", quoting=csv.QUOTE_NONE)
