"""Real posts and fact-checks, a reader for each data set. An id is a set's name and a row."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import regex

from claimlight.library.collections import fetch_collection
from claimlight.library.datasets import dataset_files, read_dataset_table
from claimlight.library.entry import FactCheck
from claimlight.library.ratings import normalise_rating
from claimlight.results import Rating

from ..data.examples import Split, fingerprint, split_by_hash

Side = Literal["passes", "refutes", "other"]

# Characters. A debunking article is pasted as far as a phone's screen shows it.
OPENING = 300
FEWEST_LETTERS = 10

_FACTGPT_SIDES: dict[str, Side] = {
    "ENTAILMENT": "passes",
    "CONTRADICTION": "refutes",
    "NEUTRAL": "other",
}
_SNOPES_RATINGS: dict[str, Rating] = {
    "miscaptioned": "false",
    "misattributed": "false",
    "legend": "unproven",
    "correct-attribution": "true",
}
_FACTGPT_PAIR = regex.compile(r"(?is)TWEET: (.*)\nCLAIM: (.*?)(?:\nAnswer:)?\s*")
_QUOTED_CLAIM = regex.compile(r"称.{0,3}?[“\"]+(.+?)[”\"]")
_BAIDU_CHECK = regex.compile(r"(?s)流传内容：(.+?)鉴定结果：\s*(谣言|证实)")
_DEBUNK_TITLE = regex.compile(
    r"(?:#[^#]*#\s*|捉谣记\s*\|\s*)*+(?:网传)?([^？?]{7,})[？?][^？?]*(?:[辟造]谣|谣言|不实|假的|假消息)"
)


@dataclass(frozen=True)
class Entry:
    id: str
    fact_check: FactCheck


@dataclass(frozen=True)
class Post:
    """A real post.

    `entries` are those that its data set pairs it with, and `side` its stance, if known.
    """

    id: str
    text: str
    language: str
    split: Split
    entries: tuple[str, ...] = ()
    side: Side | None = None

    @property
    def source(self) -> str:
        return self.id.partition(":")[0]


Rows = Iterator[Entry | Post]


def checkthat() -> Rows:
    claims, test_pairs, test, dev_pairs, others, train_pairs = dataset_files("checkthat2022")
    rated = {row["url"].split("/")[-2]: row for row in _lines(*dataset_files("snopes2020"))}
    ids = {}
    for number, row in enumerate(_lines(claims)):
        ids[row["vclaim_id"]] = f"snopes:{number}"
        page = rated.get(row["vclaim_id"].removeprefix("vclaim-sno-"), {})
        label = page.get("evaluation", "false")
        rating = _SNOPES_RATINGS.get(label) or normalise_rating(label)
        yield _entry(f"snopes:{number}", row["vclaim"], rating, row["subtitle"], page.get("url"))
    tweets = {row[0]: row[1] for path in (test, others) for row in _bare_tsv(path)}
    files: dict[Split, Path] = {"test": test_pairs, "dev": dev_pairs, "train": train_pairs}
    for split, path in files.items():
        for tweet, claim in {row[0]: row[2] for row in _bare_tsv(path)}.items():
            number = tweet.removeprefix("tweet-sno-")
            yield Post(f"checkthat:{number}", tweets[tweet], "en", split, (ids[claim],))


def clan() -> Rows:
    firsts: dict[str, str] = {}
    for number, row in enumerate(read_dataset_table(*dataset_files("clan"))):
        claim = row["Normalized Claim"].strip()
        entry = firsts.setdefault(fingerprint(claim), f"clan-claim:{number}")
        yield _entry(entry, claim)
        split = split_by_hash(fingerprint(claim), dev=15, test=15)
        yield Post(f"clan:{number}", row["Social Media Post"], "en", split, (entry,))


def factgpt() -> Rows:
    """Read FACT-GPT. Real tweets only measure; model-written ones train, on the other claims."""
    written, real = dataset_files("factgpt")
    firsts: dict[str, str] = {}
    for name, path in [("factgpt", real), ("factgpt-written", written)]:
        for number, row in enumerate(_json(path)):
            if not (pair := _FACTGPT_PAIR.fullmatch(row["input"])):
                continue
            tweet, claim = pair.groups()
            entry = firsts.setdefault(fingerprint(claim), f"{name}-claim:{number}")
            split = split_by_hash(fingerprint(claim), 30, 70) if path == real else "train"
            yield _entry(entry, claim)
            yield Post(
                f"{name}:{number}", tweet, "en", split, (entry,), _FACTGPT_SIDES[row["output"]]
            )


def politifact() -> Rows:
    articles, tweets, pairs, article_rows, tweet_rows = dataset_files("vo_lee_politifact")
    articles_by_url, tweets_by_id = _json(articles), _json(tweets)
    for url, number in _json(article_rows).items():
        yield _entry(f"politifact-claim:{number}", articles_by_url[url]["claim"], url=url)
    paired = {int(row[0]): row[1] for row in read_dataset_table(pairs, header=None)}
    for tweet, number in _json(tweet_rows).items():
        text, entry = tweets_by_id[tweet]["OriginalTweetContent_Raw"], paired[number]
        yield Post(f"politifact:{number}", text, "en", "train", (f"politifact-claim:{entry}",))


def checked() -> Rows:
    """Read CHECKED, in which Weibo's ruling on a post quotes the claim that it found false."""
    firsts: dict[str, str] = {}
    for number, row in enumerate(_lines(*dataset_files("checked"))):
        if quoted := _QUOTED_CLAIM.search(row["analysis"]):
            entry = firsts.setdefault(fingerprint(quoted[1]), f"checked-claim:{number}")
            yield _entry(entry, quoted[1], explanation=row["analysis"])
            yield Post(f"checked:{number}", row["text"], "zh", "test", (entry,), "passes")


def cofacts() -> Rows:
    """Read Cofacts, where an answered message is itself the entry, unless it is held out.

    Messages that got one reply make the test: the longest is the entry, and the others ask.
    """
    rumours = {}
    answered: dict[str, list[int]] = {}
    for number, row in enumerate(_lines(*dataset_files("cofacts"))):
        if {reply["type"] for reply in row["replies"]} == {"RUMOR"}:
            rumours[number] = row
            answered.setdefault(row["replies"][0]["reply_id"], []).append(number)
    for numbers in answered.values():
        first, *others = sorted(numbers, key=lambda number: -len(rumours[number]["text"]))
        row, entry = rumours[first], f"cofacts-message:{first}"
        reply = row["replies"][0].get("text") or ""
        words = fingerprint(row["text"])
        has_words = len(words) >= FEWEST_LETTERS
        split = "test" if others else split_by_hash(words, 12, 12) if has_words else "train"
        if others or split == "train":
            yield _entry(entry, row["text"], explanation=reply, url=row["url"])
        for number in others:
            text = rumours[number]["text"]
            yield Post(f"cofacts-same-reply:{number}", text, "zh", split, (entry,), "passes")
        if has_words and not others:
            yield Post(f"cofacts:{first}", row["text"], "zh", split)
        if reply and split != "train":
            entries = (entry,) if others else ()
            yield Post(f"cofacts-reply:{first}", reply, "zh", split, entries, "refutes")


def debunks() -> Rows:
    """Articles whose title or layout gives the rumour's own words."""
    rows = (row for path in dataset_files("hrde_debunks") for row in read_dataset_table(path))
    for number, row in enumerate(rows):
        text = row["text"].strip()
        if check := _BAIDU_CHECK.match(text):
            claim, is_false = check[1], check[2] == "谣言"
        elif (title := _DEBUNK_TITLE.match(row["title"].strip())) and text:
            claim, is_false = title[1], True
        else:
            continue
        entry, split = f"hrde-claim:{number}", split_by_hash(fingerprint(claim), dev=10, test=15)
        yield _entry(entry, claim, "false" if is_false else "true", url=row["url"])
        side: Side = "refutes" if is_false else "passes"
        yield Post(f"hrde:{number}", text[:OPENING], "zh", split, (entry,), side)


def weibo() -> Rows:
    """Read Weibo21 without the posts on the epidemic, where the Chinese test's rumours recur."""
    for number, row in enumerate(_lines(*dataset_files("weibo21"))):
        if row["split"] == "train" and not regex.search(
            r"疫|肺炎|病毒|口罩|封城|新冠", row["text"]
        ):
            name = "weibo" if row["label"] else "weibo-true"
            split = split_by_hash(fingerprint(row["text"]), dev=12, test=0)
            yield Post(f"{name}:{number}", row["text"], "zh", split)


def collections() -> Rows:
    for name in ("guokr", "jiaozhen", "toutiao", "dxy", "piyao"):
        for number, one in enumerate(fetch_collection(name).entries):
            yield _entry(f"{name}:{number}", one.claim, one.rating, one.explanation, one.url)


READERS: dict[str, list[Callable[[], Rows]]] = {
    "en": [checkthat, clan, factgpt, politifact],
    "zh": [checked, cofacts, debunks, weibo, collections],
}


def _entry(
    id: str, claim: str, rating: Rating = "false", explanation: str = "", url: str | None = ""
) -> Entry:
    """Make a bare entry, as a desk imports it. A set without ratings holds false claims."""
    words = " ".join(claim.split())
    return Entry(id, FactCheck(words, rating, rating, explanation, id, url or ""))


def _bare_tsv(path: Path) -> list[dict[Any, Any]]:
    return read_dataset_table(path, sep="\t", header=None)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]
