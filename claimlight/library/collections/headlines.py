"""Chinese debunking articles, whose headline or layout gives the rumour and the verdict."""

from collections.abc import Iterator
from urllib.parse import urlsplit

import regex

from claimlight.library.collections.chinese import NOT_THE_CLAIM, titled
from claimlight.library.collections.records import Record, records
from claimlight.text.sentences import sentence_spans

_PUBLISHERS = {
    "baijiahao.baidu.com": "百度辟谣",
    "piyao.kepuchina.cn": "科学辟谣",
    "piyao.sina.cn": "新浪捉谣记",
    "piyao.org.cn": "中国互联网联合辟谣平台",
    "thepaper.cn": "澎湃新闻",
    "toutiao.com": "头条辟谣",
    "weibo.com": "微博辟谣",
}
_RATINGS = {"谣言": "谣言", "证实": "属实", "待论证": "尚无定论", "待证实": "尚无定论"}

_COLUMN = regex.compile(r"^(?:\s*#[^#]*#)+|^[^|｜丨？?]{0,8}[|｜丨]|[|｜丨]\s*百度辟谣\s*$")
_FALSE = r"(?:谣言|不实|不属实|假的|假消息|假新闻|虚假信息)"
_DEBUNKING = regex.compile(
    rf"(?<claim>[^？?]+)[？?][！!”\s]*(?:[^？?：:，]{{0,12}}[：:])?[系是]?{_FALSE}(?:\W|$)"
    r"|(?<claim>[^？?]+)[？?][！!”\s]*[^？?：:，]{0,12}辟谣(?:来?了)?(?:[：:！!]|$)"
    rf"|(?:网传)?“(?<claim>[^“”]+)”[系为是]?{_FALSE}(?:\W|$)"
    r"|谣言[：:](?<claim>.+)"
)
_RULING = regex.compile(r"(?s)鉴定结果：\s*(谣言|证实|待论证|待证实)(?=\s|要点|权威|查证)(.*)")
_FINDINGS = regex.compile(
    r"(?s)^\s*(?:要点|权威解读|查证要点)[：:]?|(?:(?:消息|图片)?来源[：:于]|更多辟谣).*"
)
_CONCLUDES = regex.compile(
    r"经.{0,20}(?:核实|核查|查证|调查)|辟谣称|并非|并未|不属实|[系为是]谣言|不实"
)
_ADMONISHES = regex.compile(r"[？?#【]|法外之地|不信谣|不传谣|来源[：:]")
# These headlines exclaim, point to something, name a notice or weigh two sides.
_UNSAFE = regex.compile(
    r"[！!]|^(?:这|注意|别)|的\w{0,2}通知$|争议|有用吗|靠谱|可信|属实|回应|还是|什么"
    r"|([能会是要可有])[不没]\1"
)


def hrde_debunks() -> Iterator[Record]:
    """Read the articles. Outlets repost one another, so a claim is kept once."""
    seen = set()
    for row in records("hrde_debunks"):
        record = _article(row["title"], row["text"], row["url"], row["date"])
        if record and _key(record["claim"]) not in seen:
            seen.add(_key(record["claim"]))
            yield record


def health_rumor() -> Iterator[Record]:
    """Read the articles that the other collections lack."""
    seen = {_key(row["title"]) for name in ("toutiao", "piyao") for row in records(name)}
    for row in records("health_rumor"):
        fields = "article_title", "article_content", "article_url", "publish_date"
        record = _article(*(row[name] for name in fields))
        if record and _key(record["claim"]) not in seen:
            seen.add(_key(record["claim"]))
            yield record


def _article(headline: str, text: str, url: str, date: str) -> Record | None:
    headline = _COLUMN.sub("", headline.strip()).strip()
    debunking, ruling = _DEBUNKING.match(headline), _RULING.search(text)
    if debunking:
        claim, rating = debunking["claim"].strip(), "谣言"
    elif ruling and headline.endswith(("？", "?")):
        claim, rating = headline, _RATINGS[ruling[1]]
    else:
        return None
    claim = claim.removeprefix("网传").rstrip("？?")
    if claim.count("“") != claim.count("”") or regex.fullmatch("“[^“”]*”", claim):
        claim = claim.strip("“”")
    publisher = _PUBLISHERS.get((urlsplit(url).hostname or "").removeprefix("www."))
    if not publisher or len(claim) < 6 or NOT_THE_CLAIM.search(claim) or _UNSAFE.search(claim):
        return None
    if ruling and _RATINGS[ruling[1]] != rating:
        return None
    why = _FINDINGS.sub("", ruling[2]).strip() if ruling else _conclusion(text)
    return titled(claim, rating, why, publisher, url, date)


def _conclusion(text: str) -> str:
    """Find the first sentence that gives a finding. An article opens by repeating the rumour."""
    sentences = (text[start:end] for start, end in sentence_spans(text))
    findings = (one for one in sentences if _CONCLUDES.search(one) and not _ADMONISHES.search(one))
    return next((one for one in findings if len(one) > 15 and one.endswith(("。", "。”"))), "")


def _key(claim: str) -> str:
    return regex.sub(r"^网传|\W", "", claim)
