"""Read public collections of fact-checks from their pinned sources."""

import html
import json
from collections.abc import Callable, Iterator
from typing import Any

import regex

from claimlight.library.datasets import dataset_files, read_dataset_table
from claimlight.library.importing import Import, from_rows
from claimlight.tables.header import Row

Record = dict[str, Any]

# These titles are about a rumour, or ask an open question: they do not state the claim.
_NOT_THE_CLAIM = regex.compile(
    r"[谣謠]|流言|假的|不实|真相|误区|别信|为什么|为何|如何|怎么|怎样|哪些|是否|能否|真假|[？?]\s*\S"
)
_ASKING = regex.compile(r"^(?:网传|传言|传)[：:]?(?!染|播|统)|吗?[？?]*$")


def fetch_collection(name: str) -> Import:
    records = enumerate(COLLECTIONS[name](), start=1)
    rows = [Row(f"{name} row {number}", {**record, "origin": name}) for number, record in records]
    return from_rows(rows, "dmy")


def poynter() -> Iterator[Record]:
    for row in _records("poynter"):
        yield {
            "claim": html.unescape(row["content"]),
            "rating": row["accuracy"],
            "explanation": html.unescape(row["explanation"]),
            "url": row["reference_url"],
            "date": row["date"],
            "language": "en",
        }


def jiaozhen() -> Iterator[Record]:
    for row in _records("jiaozhen"):
        url = f"https://vp.fact.qq.com/article?id={row['id']}"
        # The finer label, such as "depends on the case", is truer than the coarse one.
        rating = row["explain"] or row["result"]
        yield _chinese(row["title"], rating, row["abstract"], "腾讯较真", url, row["date"])


def guokr() -> Iterator[Record]:
    for row in _records("guokr"):
        yield _chinese(
            row["title"], row["LiuyanType"], row["answer"], "果壳", row["url"], row["date"]
        )


def toutiao() -> Iterator[Record]:
    for row in _records("toutiao"):
        points = html.unescape(regex.sub(r"<[^>]*>|^null$", " ", row["points"]))
        yield _chinese(row["title"], row["result"], points, "头条辟谣", row["url"], row["date"])


def piyao() -> Iterator[Record]:
    for row in _records("piyao"):
        # Under the other keywords a title is a notice or the correction.
        if row["keyword"] == "谣言" and row["title"].rstrip().endswith(("？", "?")):
            publisher = "中国互联网联合辟谣平台"
            yield _chinese(row["title"], "谣言", "", publisher, row["link"], row["date"])


def dxy() -> Iterator[Record]:
    for row in _records("dxy"):
        rating = ("假", "真", "尚无定论")[int(row["rumorType"])]
        yield _chinese(row["title"], rating, row["mainSummary"], "丁香医生", "", "")


COLLECTIONS: dict[str, Callable[[], Iterator[Record]]] = {
    read.__name__: read for read in (poynter, jiaozhen, guokr, toutiao, piyao, dxy)
}


def _chinese(title: str, rating: str, why: str, publisher: str, url: str, date: str) -> Record:
    """Make a record of a Chinese title. One that is not the claim stays unrated."""
    title = title.strip()
    states_the_claim = not _NOT_THE_CLAIM.search(title)
    return {
        "claim": _ASKING.sub("", title) if states_the_claim else title,
        "rating": rating if states_the_claim else "unrated",
        "explanation": why,
        "publisher": publisher,
        "url": url,
        "date": date,
        "language": "zh",
    }


def _records(name: str) -> Iterator[Record]:
    for path in dataset_files(name):
        if path.suffix == ".json":
            yield from json.loads(path.read_text(encoding="utf-8"))
        else:
            yield from read_dataset_table(path)
