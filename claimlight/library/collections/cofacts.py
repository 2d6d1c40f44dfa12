"""Messages reported to Cofacts, with the verdicts of its volunteers."""

from collections.abc import Iterator

import regex

from claimlight.library.collections.records import Record, opening, records
from claimlight.library.sources.cofacts import CREDIT, PUBLISHER
from claimlight.text.links import links_in, without_links

FEWEST_LETTERS = 15

_VERDICTS = {
    "RUMOR": {"rating": "含有錯誤訊息", "normalised_rating": "false"},
    "NOT_RUMOR": {"rating": "含有正確訊息", "normalised_rating": "true"},
}
# A mobile number, an e-mail address, an identity card, an account or a LINE ID.
_PERSONAL = regex.compile(
    r"(?<!\d)(?:0|886[- ]?)9(?:[- ]?\d){8}(?!\d)|[\w.]@[a-z\d-]+\.[a-z]"
    r"|(?<![a-z\d])[a-z][12]\d{8}(?!\d)"
    r"|[帳賬][號戶]\W{0,3}\d|\d{11}|line\s*id\s*[:：]",
    regex.IGNORECASE,
)
# A reply to a message that calls something a rumour may be about that rumour.
_DEBUNKS = regex.compile(r"假新聞|假消息|假訊息|[謠谣][言傳传]|[闢辟][謠谣]|澄清")
_PARTLY = regex.compile(r"一半[對是真]|半真半假|部[分份](?:正確|錯誤|屬實|為真)|有對有錯")
# "Contains true information" is also given to messages that are only partly true.
_RESERVATION = regex.compile(
    r"但|不過|然而|惟|並非|並不|不是|不實|錯|誤|假|謠|誇|部[分份]|過期|過時|舊|已.{0,6}(?:結束|截止|找到|尋獲)|詐|騙"
)


def cofacts() -> Iterator[Record]:
    """Read the messages on which all replies agree, not counting those that were voted down."""
    for row in records("cofacts"):
        replies = [reply for reply in row["replies"] if _votes(reply) >= 0]
        words = without_links(row["text"])
        if len({reply["type"] for reply in replies}) != 1 or _PERSONAL.search(words):
            continue
        best = max(replies, key=lambda reply: (bool(reply["text"]), _votes(reply)))
        why = best["text"] or ""
        if sum(map(str.isalpha, words)) < FEWEST_LETTERS or _DEBUNKS.search(words):
            continue
        is_false = best["type"] == "RUMOR" and not _PARTLY.search(why)
        if not (is_false or (why and _is_borne_out(row))):
            continue
        shown = "" if _PERSONAL.search(without_links(why)) else opening(why)
        yield {
            **_VERDICTS[best["type"]],
            "claim": row["text"],
            "explanation": f"{shown}\n{CREDIT}",
            "publisher": PUBLISHER,
            "url": row["url"],
            "date": best["linked_at"][:10],
        }


def _is_borne_out(message: Record) -> bool:
    """Whether every reply confirms a message's own words.

    With a link or a question, the verdict may be on the page, which may refute its headline.
    """
    if links_in(message["text"]) or regex.search("[？?]", message["text"]):
        return False
    return all(
        reply["type"] == "NOT_RUMOR" and not _RESERVATION.search(reply["text"] or "")
        for reply in message["replies"]
    )


def _votes(reply: Record) -> int:
    return int(reply["up"]) - int(reply["down"])
