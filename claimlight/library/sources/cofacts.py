"""Read Cofacts' text messages and their replies from its GraphQL API.

The API sorts by when a reply was given, and cannot list deletions or votes. So each reading takes
what is new, and then the next stretch of a sweep from the newest message to the oldest.
"""

from collections.abc import Iterator

import regex

from claimlight.errors import InputError
from claimlight.library.sources.client import Client
from claimlight.library.sources.cofacts_api import Article, ArticleReply, QueryError, list_articles
from claimlight.library.sources.reading import Document, Reading
from claimlight.tables.header import Row
from claimlight.text.links import without_links

PAGE_SIZE = 100
MAX_PAGES = 20
# Once every message has been seen, the sweep only looks for changes.
LATER_SWEEP_PAGES = 3
# Where replies call a message both false and true, one must lead by this many votes.
MIN_LEAD = 3

PUBLISHER = "Cofacts 真的假的 (CC BY-SA 4.0)"
# The terms prescribe these words.
CREDIT = (
    "本編輯資料取自「Cofacts 真的假的」訊息回報機器人與查證協作社群，採 CC BY-SA 4.0 授權提供。"
    "若欲補充資訊請訪問 Cofacts LINE bot https://line.me/ti/p/@cofacts"
)

_RATINGS = {
    "RUMOR": {"rating": "含有錯誤訊息", "normalised_rating": "false"},
    "NOT_RUMOR": {"rating": "含有正確訊息", "normalised_rating": "true"},
    "OPINIONATED": {"rating": "含有個人意見", "category": "opinion"},
}


def read_cofacts(reading: Reading) -> Iterator[Document]:
    options = reading.options
    if not options.get("app_id"):
        raise InputError("Cofacts' terms require an app_id; ask cofacts@googlegroups.com for one")
    keys = {"x-app-id": options["app_id"], "x-app-secret": options.get("key", "")}
    client, seen = Client(reading, keys), set()
    for walk in (_newest, _sweep):
        for article in walk(client, reading):
            if article.id not in seen:
                seen.add(article.id)
                yield _document(article)


def _newest(client: Client, reading: Reading) -> Iterator[Article]:
    """Read down to the last reading's newest reply: a page at least, whose votes change most."""
    state, cursor, newest = reading.state, None, ""
    for _ in range(MAX_PAGES):
        edges = list_articles(client, reading.url, PAGE_SIZE, cursor)
        yield from (edge.node for edge in edges)
        if len(edges) < PAGE_SIZE:
            state.update(cursor=None, is_swept=True)
            return
        cursor, newest = edges[-1].cursor, newest or edges[0].node.replied
        if edges[-1].node.replied <= state.get("newest", ""):
            state.update(newest=newest, cursor=state.get("cursor") or cursor)
            return
        if "newest" not in state:
            break
    state.update(newest=newest, cursor=cursor, is_swept=False)


def _sweep(client: Client, reading: Reading) -> Iterator[Article]:
    state = reading.state
    for number in range(LATER_SWEEP_PAGES if state.get("is_swept") else MAX_PAGES):
        if not state["cursor"]:
            return
        try:
            edges = list_articles(client, reading.url, PAGE_SIZE, state["cursor"])
        except QueryError:
            if number == 0:
                # A cursor kept from before the API was upgraded would be refused for ever.
                state["cursor"] = None
            raise
        yield from (edge.node for edge in edges)
        if len(edges) < PAGE_SIZE:
            state.update(cursor=None, is_swept=True)
        else:
            state["cursor"] = edges[-1].cursor
    if not state.get("is_swept"):
        reading.notes.append("Older messages are left for later syncs")


def _document(article: Article) -> Document:
    url = f"https://cofacts.tw/article/{article.id}"
    best = _best(article.article_replies)
    has_words = regex.search(r"\p{L}", without_links(article.text or ""))
    if not (article.status == "NORMAL" and has_words and best and best.reply):
        return Document(url, [])
    values = {
        "claim": article.text,
        **_RATINGS[best.reply.type],
        "explanation": f"{best.reply.text or ''}\n{CREDIT}".strip(),
        "publisher": PUBLISHER,
        "url": url,
        "date": (best.created_at or "")[:10],
    }
    return Document(url, [Row(url, values)])


def _best(replies: list[ArticleReply]) -> ArticleReply | None:
    """Choose the best-voted reply, the newest of equals, unless it is disputed or no verdict."""
    leaders: dict[str, ArticleReply] = {}
    for one in sorted(replies, key=lambda one: (one.votes, one.created_at or ""), reverse=True):
        if one.status == "NORMAL" and one.votes >= 0 and one.reply:
            leaders.setdefault(one.reply.type, one)
    false, true = leaders.get("RUMOR"), leaders.get("NOT_RUMOR")
    if false and true and abs(false.votes - true.votes) < MIN_LEAD:
        return None
    kind = next(iter(leaders), "")
    return leaders[kind] if kind in _RATINGS else None
