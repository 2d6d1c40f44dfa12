"""Make a data set's file from its pinned sources: `python -m claimlight.training.convert NAME`.

A converter takes the downloads in the order of the file's `derived_from`.
"""

import csv
import hashlib
import json
import re
import sys
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta, timezone
from email.utils import parsedate_to_datetime
from fnmatch import fnmatchcase
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import requests
from xxhash import xxh64_intdigest

from claimlight.errors import ClaimlightError
from claimlight.library.datasets import catalogue, data_folder
from claimlight.paths import replacing

WAIT_SECONDS = 60
# The file whose checksum is pinned was made without these two posts.
CHECKED_LEFT_OUT = {"8e3257de1f8e9d3808a5ae2c7c9dbfe6", "eda922f8faaeadeb36c511e23c99a202"}


def checkthat2022(archive: bytes) -> str:
    return _lines(json.loads(text) for _, text in _members(archive, "*/data/vclaims/*.json"))


def snopes2020(archive: bytes) -> str:
    """Read the stories line by line, as bare quotes make the source invalid JSON."""
    stories: dict[str, dict[str, str]] = {}
    for _, text in _members(archive, "*-stories.json"):
        for block in re.split(r"(?m)^ +\{$", text)[1:]:
            fields = re.findall(r'(?m)^ +"(\w+)": "(.*)",?$', block)
            story = {name: _unescaped(value) for name, value in fields}
            stories.setdefault(story["url"], story)
    return _lines(stories.values())


def factgpt(source: bytes) -> str:
    """Keep the rows whose claim has a SHA-256 with an even first byte."""

    def is_kept(row: dict[str, str]) -> bool:
        claim = row["input"].rpartition("\nClaim: ")[2].removesuffix("Answer:").strip()
        return hashlib.sha256(claim.encode()).digest()[0] % 2 == 0

    return json.dumps(list(filter(is_kept, json.loads(source))), ensure_ascii=False, indent=0)


def checked(archive: bytes) -> str:
    members = _members(archive, "*/dataset/fake_news/*.json")
    posts = (json.loads(text) for name, text in members if name not in CHECKED_LEFT_OUT)
    kept = "id", "date", "text", "label", "analysis"
    return _lines({name: post[name] for name in kept} for post in posts)


def ced(archive: bytes) -> str:
    """Convert the posts, labelling each by the folder that holds its reposts."""
    rumours = {name for name, _ in _members(archive, "*/CED_Dataset/rumor-repost/*.json")}
    members = _members(archive, "*/CED_Dataset/original-microblog/*.json")
    in_order = sorted(members, key=lambda member: int(member[0].partition("_")[0]))
    posts = {name: json.loads(text) for name, text in in_order}
    lines = _lines(
        {
            "text": post["text"],
            "label": "rumor" if name in rumours else "non-rumor",
            "date": _day(post["time"]),
        }
        for name, post in posts.items()
    )
    return lines.replace("\u2029", r"\u2029")


def cofacts(links_zip: bytes, replies_zip: bytes, *message_tables: bytes) -> str:
    """Join messages to their replies, by the hash of the text that is an article's id."""
    replies = {row["id"]: row for row in _zipped_rows(replies_zip)}
    answers = defaultdict(list)
    for link in _zipped_rows(links_zip):
        if link["status"] == "NORMAL":
            reply = replies.get(link["replyId"], {})
            answers[link["articleId"]].append(
                {
                    "reply_id": link["replyId"],
                    "type": link["replyType"],
                    "up": link["positiveFeedbackCount"],
                    "down": link["negativeFeedbackCount"],
                    "linked_at": link["createdAt"],
                    "text": reply.get("text"),
                    "reference": reply.get("reference"),
                }
            )
    texts = (row["text"] for table in message_tables for row in _rows(table.decode()))
    articles = {np.base_repr(xxh64_intdigest(text.encode()), 36).lower(): text for text in texts}
    site = "https://cofacts.tw/article"
    return _lines(
        {"article_id": key, "url": f"{site}/{key}", "text": text, "replies": answers[key]}
        for key, text in articles.items()
        if key in answers
    )


CONVERTERS: dict[str, Callable[..., str]] = {
    one.__name__: one for one in (ced, checked, checkthat2022, cofacts, factgpt, snopes2020)
}


def convert(name: str) -> Path:
    """Download and convert a data set. Nothing is written unless its checksum matches."""
    (entry,) = (entry for entry in catalogue()[name]["files"] if "derived_from" in entry)
    sources = [_download(url) for url in entry["derived_from"]]
    try:
        converted = CONVERTERS[name](*sources).encode()
    except (BadZipFile, KeyError, ValueError) as error:
        raise ClaimlightError(f"cannot read the source of {name}: {error}") from error
    if hashlib.sha256(converted).hexdigest() != entry["sha256"]:
        raise ClaimlightError(f"the conversion of {name} does not match its checksum")
    target = data_folder() / entry["path"]
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as partial:
        partial.write_bytes(converted)
    return target


def main() -> None:
    parser = ArgumentParser(description="Download a data set's source and convert it.")
    parser.add_argument("name", choices=CONVERTERS)
    try:
        print(f"Wrote {convert(parser.parse_args().name)}; its checksum matches")
    except (ClaimlightError, OSError) as error:
        sys.exit(f"claimlight: {error}")


def _download(url: str) -> bytes:
    print(f"Downloading {url}", file=sys.stderr)
    try:
        response = requests.get(url, timeout=WAIT_SECONDS)
        response.raise_for_status()
    except requests.RequestException as error:
        raise ClaimlightError(f"could not download {url}: {error}") from error
    return response.content


def _members(archive: bytes, pattern: str) -> Iterator[tuple[str, str]]:
    """The stem and text of each matching file, in order of name."""
    with ZipFile(BytesIO(archive)) as files:
        for name in sorted(files.namelist()):
            if fnmatchcase(name, pattern):
                yield Path(name).stem, files.read(name).decode()


def _zipped_rows(archive: bytes) -> Iterable[dict[str, str]]:
    ((_, text),) = _members(archive, "*.csv")
    return _rows(text)


def _rows(text: str) -> Iterable[dict[str, str]]:
    return csv.DictReader(StringIO(text, newline=""))


def _unescaped(value: str) -> str:
    escaped = re.sub(r'(\\.)|"', lambda found: found[1] or r"\"", value)
    return json.loads(f'"{escaped}"')


def _day(time: int | str) -> str:
    if isinstance(time, str):
        return str(parsedate_to_datetime(time).date())
    return str(datetime.fromtimestamp(time, timezone(timedelta(hours=8))).date())


def _lines(rows: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


if __name__ == "__main__":
    main()
