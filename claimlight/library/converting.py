"""Convert the collections whose sources are archives or scattered files to JSON Lines.

A converter takes the downloads in the order of the file's `derived_from`.
"""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from xxhash import xxh64_intdigest

Converter = Callable[..., str]


def snopes2020(archive: bytes) -> str:
    """Read the stories line by line, as bare quotes make the source invalid JSON."""
    stories: dict[str, dict[str, str]] = {}
    for _, text in members(archive, "*-stories.json"):
        for block in re.split(r"(?m)^ +\{$", text)[1:]:
            fields = re.findall(r'(?m)^ +"(\w+)": "(.*)",?$', block)
            story = {name: _unescaped(value) for name, value in fields}
            stories.setdefault(story["url"], story)
    return json_lines(stories.values())


def politifact(*topics: bytes) -> str:
    """Merge the topics, keeping a fact-check that is filed under several once."""
    checks: dict[str, dict[str, str]] = {}
    for topic in topics:
        for check in json.loads(topic):
            checks.setdefault(check["factcheck_analysis_link"], check)
    return json_lines(checks.values())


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
    return json_lines(
        {"article_id": key, "url": f"{site}/{key}", "text": text, "replies": answers[key]}
        for key, text in articles.items()
        if key in answers
    )


CONVERTERS: dict[str, Converter] = {one.__name__: one for one in (cofacts, politifact, snopes2020)}


def members(archive: bytes, pattern: str) -> Iterator[tuple[str, str]]:
    """The stem and text of each matching file, in order of name."""
    with ZipFile(BytesIO(archive)) as files:
        for name in sorted(files.namelist()):
            if fnmatchcase(name, pattern):
                yield Path(name).stem, files.read(name).decode()


def json_lines(rows: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def _zipped_rows(archive: bytes) -> Iterable[dict[str, str]]:
    ((_, text),) = members(archive, "*.csv")
    return _rows(text)


def _rows(text: str) -> Iterable[dict[str, str]]:
    return csv.DictReader(StringIO(text, newline=""))


def _unescaped(value: str) -> str:
    escaped = re.sub(r'(\\.)|"', lambda found: found[1] or r"\"", value)
    return json.loads(f'"{escaped}"')
