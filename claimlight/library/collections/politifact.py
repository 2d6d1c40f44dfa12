"""PolitiFact's rulings. A statement keeps its speaker, who is often its "I", "we" or "he"."""

import json
from collections.abc import Iterator

import regex

from claimlight.library.collections.english import NO_SUBJECT
from claimlight.library.collections.records import Record, plain, records
from claimlight.library.datasets import dataset_files

_RATINGS = {
    "true": "True",
    "mostlytrue": "Mostly True",
    "halftrue": "Half True",
    "mostlyfalse": "Mostly False",
    "false": "False",
    "pantsfire": "Pants on Fire",
    "pantsonfire": "Pants on Fire",
}
_NOBODY = regex.compile(r"(?i)\b(?:posts?|bloggers?|viral|chain|social media|tweets?)\b")
_SAYS = regex.compile(r"^Says?,? (?:that )?")
# "On immigration" heads a ruling on a change of position.
_TOPIC = regex.compile(r"^On [^.,:\"“]*\.?$")
_FIRST_PERSON = regex.compile(r"^\W*(?:I|My|We|Our)\b")
_ADDRESS = regex.compile(r"/(\d{4})/(\w{3})/(\d\d?)/")
_METER = regex.compile(r"rulings/tom-(\w+)\.")


def politifact() -> Iterator[Record]:
    for row in records("politifact"):
        speaker = plain(row["statement_originator"])
        if claim := _claim(speaker, plain(row["statement"])):
            said = f"Stated by {speaker} on {row['statement_date']}."
            yield {
                "claim": claim,
                "rating": _RATINGS[row["verdict"].replace("-", "")],
                "explanation": said,
                "publisher": "PolitiFact",
                "url": row["factcheck_analysis_link"],
                "date": row["factcheck_date"],
                "language": "en",
            }


def vo_lee_politifact() -> Iterator[Record]:
    """Read the articles that `politifact` lacks. The rating is the name of the meter's image."""
    links = {
        row["factcheck_analysis_link"]: row["statement_originator"] for row in records("politifact")
    }
    known = set(map(_page, links))
    # An address gives only a short form of the speaker's name.
    speakers = {_page(link)[0]: name for link, name in links.items()}
    for url, row in json.loads(dataset_files("vo_lee_politifact")[0].read_bytes()).items():
        meter, address = _METER.search(str(row["rating"])), _ADDRESS.search(url)
        if not (meter and address) or _page(url) in known:
            continue
        known.add(_page(url))
        year, month, day = address.groups()
        speaker = speakers.get(_page(url)[0])
        if speaker and (claim := _claim(speaker, plain(row["claim"]))):
            yield {
                "claim": claim,
                "rating": _RATINGS[meter[1]],
                # A headline may only repeat the claim.
                "explanation": "",
                "publisher": "PolitiFact",
                "url": url,
                "date": f"{day} {month} {year}",
                "language": "en",
            }


def _claim(speaker: str, statement: str) -> str:
    """Word a statement so that it stands alone, or return nothing."""
    said = _SAYS.sub("", statement)
    if len(said.split()) < 4 or _TOPIC.match(statement):
        return ""
    if _NOBODY.search(speaker):
        return (
            ""
            if NO_SUBJECT.match(said) or _FIRST_PERSON.match(said)
            else said[0].upper() + said[1:]
        )
    if said != statement:
        return f"{speaker} says {said}"
    return "" if NO_SUBJECT.match(said) else f"{speaker}: {said}"


def _page(url: str) -> tuple[str, ...]:
    """The speaker and title in an article's address, which stayed the same when the site moved."""
    return tuple(url.lower().rstrip("/").split("/")[-2:])
