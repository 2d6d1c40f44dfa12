"""Chinese sites that give each claim a title and a rating.

The labels in data/matching name these entries by their place, so no row is added or dropped.
"""

from collections.abc import Iterator

import regex

from claimlight.library.collections.records import Record, opening, plain, records

# These titles are about a rumour, ask an open question or name a topic.
NOT_THE_CLAIM = regex.compile(
    r"[谣謠]|流言|假的|不实|真相|误区|别信|为什么|为何|如何|怎么|怎样|哪些|是否|能否|真假|[？?]\s*\S"
    r"|^[^是可会能]*的\w{0,4}(?:方法|办法|技巧|常识|秘密|禁忌|原因|危害|说法|故事)[？?]?$"
)
_ASKING = regex.compile(r"^(?:网传|传言|传)[：:]?(?!染|播|统)|吗?[？?]*$")


def jiaozhen() -> Iterator[Record]:
    for row in records("jiaozhen"):
        url = f"https://vp.fact.qq.com/article?id={row['id']}"
        # The finer label, such as "depends on the case", is truer than the coarse one.
        rating = row["explain"] or row["result"]
        yield titled(row["title"], rating, row["abstract"], "腾讯较真", url, row["date"])


def guokr() -> Iterator[Record]:
    for row in records("guokr"):
        yield titled(
            row["title"], row["LiuyanType"], row["answer"], "果壳", row["url"], row["date"]
        )


def toutiao() -> Iterator[Record]:
    for row in records("toutiao"):
        points = "" if row["points"] == "null" else plain(row["points"])
        yield titled(row["title"], row["result"], points, "头条辟谣", row["url"], row["date"])


def piyao() -> Iterator[Record]:
    for row in records("piyao"):
        # Under the other keywords a title is a notice or the correction.
        if row["keyword"] == "谣言" and row["title"].rstrip().endswith(("？", "?")):
            publisher = "中国互联网联合辟谣平台"
            yield titled(row["title"], "谣言", "", publisher, row["link"], row["date"])


def dxy() -> Iterator[Record]:
    for row in records("dxy"):
        rating = ("假", "真", "尚无定论")[int(row["rumorType"])]
        yield titled(row["title"], rating, row["mainSummary"], "丁香医生", "", "")


def titled(title: str, rating: str, why: str, publisher: str, url: str, date: str) -> Record:
    """Make a record of a Chinese title. One that is not the claim stays unrated."""
    title = title.strip()
    states_the_claim = not NOT_THE_CLAIM.search(title)
    return {
        "claim": _ASKING.sub("", title) if states_the_claim else title,
        "rating": rating if states_the_claim else "unrated",
        "explanation": opening(why),
        "publisher": publisher,
        "url": url,
        "date": date,
        "language": "zh",
    }
