"""The Poynter alliance's database, Snopes and the hoax sites."""

from collections.abc import Iterator

import regex

from claimlight.library.collections.records import Record, opening, plain, records

# It opens with a word for someone or something that it never names.
NO_SUBJECT = regex.compile(
    r"(?i)\W*(?:says\W+)?(?:he|she|they|his|her|their"
    r"|(?:it|this|that|these|those)(?:['’]s| (?:is|was|are|were|has|will|would)))\b"
)
# It is the fact-checker's description of a falsehood, and so is true.
_VERDICT = regex.compile(
    r"(?i)^\W*(?:no,|fact.?check|it(?: is|['’]s) (?:false|not true)|there(?: is|['’]s) no evidence"
    r"|(?:an?|the|this|these)? ?"
    r"(?:fake|false(?! positive)|doctored|misleading|old|edited|morphed)\b)"
    r"|\b(?:falsely|misleading(?:ly)?|misinformation|falsehoods?|false (?:claim|information)s?)\b"
    r"|^\w+['’]s (?:claim|effort|attempt)|\b(?:see below|passed off|shared as (?:recent|a new))"
)
_ASKS_OR_BREAKS_OFF = regex.compile(r"^(?:Did|Does|Was|Is) |[?:…][\"”'’]*$")
# A bare denial is sometimes the alliance's headline, entered in the place of the claim.
_DENIAL = regex.compile(r"(?i)^[^.,;]*\b(?:is|are|was|were|do|does|did|has|have)(?: not|n['’]t)\b")
_REPORTED = regex.compile(
    r"(?i)\b(?:sa(?:ys?|id|ying)|claim\w*|stat(?:es|ed)|shows?|that|post)\b|[“\"]"
)
_NAMES_A_SCAM = regex.compile(
    r"(?i)scam|phish|fraud|swindl|pretend|burglar|con artist|crook|thie[fv]|bogus|fake|malware"
)
_REFUTES = regex.compile(
    r"(?i)\b(?:not?|never|nothing|but|fake[ds]?|false(?:ly)?|hoax\w*|satir\w*|scam\w*|bogus|myth|jokes?"
    r"|actually|really|misleading|fabricat\w*|doctored|altered|manipulat\w*|fiction\w*|spoof|prank\w*"
    r"|untrue|inaccurate\w*|un(?:founded|proven)|baseless|mis\w+ed|rumou?rs?|legend|purported\w*)\b|n['’]t\b"
)
_DESCRIBES_A_MESSAGE = regex.compile(
    r"(?i)(?:[\w‘’“”-]+ ){0,4}(?:e-?mails?|messages?|posts?|reports?|warnings?|pages?)\b"
    r"[^.]*\b(?:claims?|warns?) that\b.*[.”’]$"
)
_HEADLINE = regex.compile(
    r"(.+?)\s*[-–—]\s*(Fiction|Mostly Fiction|Truth|Mostly Truth|Unproven|Truth (?:&|and) Fiction)"
)
_HEADLINE_RATINGS = {
    "Fiction": "false",
    "Mostly Fiction": "false",
    "Truth": "true",
    "Mostly Truth": "true",
    "Unproven": "unproven",
}
_ABOUT_A_MESSAGE = regex.compile(
    r"(?i)\b(?:about|letter|essay|commentary|article|stor(?:y|ies)|tale|warnings?|alert|pray\w*|request"
    r"|e-?mails?|e?rumors?|claims?|hoax|myths?|facts|list|quotes?|speech|poem|petition|virus|how|why|wh(?:at|o)"
    r"|pictures?|photos?|video|fake|false|scam\w*)\b|[?:]"
)
_VERB = regex.compile(
    r"(?i)(?<=\w )(?:is|are|was|were|has|have|had|will|can|says|said|to|\w{3,}ed"
    r"|(?:cause|cure|kill|ban|give|make|want|refuse|contain|prevent|call|sign|die|plan)s)\b"
)


def poynter() -> Iterator[Record]:
    for row in records("poynter"):
        claim = plain(row["content"])
        if _is_a_claim(claim) and (_REPORTED.search(claim) or not _DENIAL.search(claim)):
            why = plain(row["explanation"])
            yield _english(claim, row["accuracy"], why, "", row["reference_url"], row["date"])


def snopes2020() -> Iterator[Record]:
    for row in records("snopes2020"):
        claim, label = plain(row["statement"]), row["evaluation"].replace("-", " ").title()
        # "Scammers pose as the bank" is rated Scam, and is true.
        if not _is_a_claim(claim) or (label == "Scam" and _NAMES_A_SCAM.search(claim)):
            continue
        # Many subtitles only repeat the rumour, which would read as bearing it out.
        why = plain(row["subtitle"])
        is_borne_out = label in ("True", "Mostly True", "Correct Attribution")
        if "?" in why or not (is_borne_out or _refuting_words(why) - _refuting_words(claim)):
            why = ""
        yield _english(claim, label, why, "Snopes", row["url"], row["date_posted"])


def hoax_sites_2018() -> Iterator[Record]:
    for row in records("hoax_sites_2018"):
        yield from (_hoax_slayer if row["source"] == "hoaxslayer" else _truth_or_fiction)(row)


def _hoax_slayer(row: Record) -> Iterator[Record]:
    """Read an opening that only says what a message claims. The title gives the verdict."""
    kinds = {"scams": "Scam", "malware": "Scam", "hoaxes": "Hoax", "fake-news": "Fake news"}
    claim, label = plain(row["claim"]), kinds.get(row["category"])
    if label and _DESCRIBES_A_MESSAGE.match(claim) and not _NAMES_A_SCAM.search(claim):
        title = plain(row["title"])
        why = title if _NAMES_A_SCAM.search(title) or _REFUTES.search(title) else ""
        if why and not _VERDICT.search(claim):
            yield _english(claim, label, why, "Hoax-Slayer", row["url"], row["date"])


def _truth_or_fiction(row: Record) -> Iterator[Record]:
    """Read a title of the form "Claim-Fiction!". Most posts share one date, so none is kept."""
    headline = _HEADLINE.fullmatch(plain(row["title"]).replace("!", ""))
    if headline and _is_a_claim(claim := headline[1]) and _is_a_sentence(claim):
        record = _english(claim, headline[2], "", "TruthOrFiction", row["url"], "")
        yield record | {"normalised_rating": _HEADLINE_RATINGS.get(headline[2], "mixed")}


def _is_a_sentence(title: str) -> bool:
    # The older titles, in sentence case, name a story rather than state it.
    names_a_story = regex.search(r"\b\p{Ll}{5}", title) or _ABOUT_A_MESSAGE.search(title)
    return bool(_VERB.search(title)) and not names_a_story


def _refuting_words(text: str) -> set[str]:
    return set(_REFUTES.findall(text.lower()))


def _is_a_claim(text: str) -> bool:
    is_unfit = _ASKS_OR_BREAKS_OFF.search(text) or NO_SUBJECT.match(text) or _VERDICT.search(text)
    return len(text.split()) >= 3 and not is_unfit


def _english(claim: str, rating: str, why: str, publisher: str, url: str, date: str) -> Record:
    return {
        "claim": claim,
        "rating": rating,
        "explanation": opening(why),
        "publisher": publisher,
        "url": url,
        "date": date,
        "language": "en",
    }
