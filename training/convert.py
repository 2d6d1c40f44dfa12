"""Make a data set's file from its pinned sources: `python -m claimlight.training.convert NAME`.

A converter takes the downloads in the order of the file's `derived_from`.
"""

import hashlib
import json
import sys
from argparse import ArgumentParser
from datetime import datetime, timedelta, timezone
from email.utils import parsedate_to_datetime
from pathlib import Path

from claimlight.errors import ClaimlightError
from claimlight.library.converting import (
    Converter,
    cofacts,
    json_lines,
    members,
    politifact,
    snopes2020,
)
from claimlight.library.datasets import catalogue, derive

# The file whose checksum is pinned was made without these two posts.
CHECKED_LEFT_OUT = {"8e3257de1f8e9d3808a5ae2c7c9dbfe6", "eda922f8faaeadeb36c511e23c99a202"}


def checkthat2022(archive: bytes) -> str:
    return json_lines(json.loads(text) for _, text in members(archive, "*/data/vclaims/*.json"))


def factgpt(source: bytes) -> str:
    """Keep the rows whose claim has a SHA-256 with an even first byte."""

    def is_kept(row: dict[str, str]) -> bool:
        claim = row["input"].rpartition("\nClaim: ")[2].removesuffix("Answer:").strip()
        return hashlib.sha256(claim.encode()).digest()[0] % 2 == 0

    return json.dumps(list(filter(is_kept, json.loads(source))), ensure_ascii=False, indent=0)


def checked(archive: bytes) -> str:
    files = members(archive, "*/dataset/fake_news/*.json")
    posts = (json.loads(text) for name, text in files if name not in CHECKED_LEFT_OUT)
    kept = "id", "date", "text", "label", "analysis"
    return json_lines({name: post[name] for name in kept} for post in posts)


def ced(archive: bytes) -> str:
    """Convert the posts, labelling each by the folder that holds its reposts."""
    rumours = {name for name, _ in members(archive, "*/CED_Dataset/rumor-repost/*.json")}
    files = members(archive, "*/CED_Dataset/original-microblog/*.json")
    in_order = sorted(files, key=lambda member: int(member[0].partition("_")[0]))
    posts = {name: json.loads(text) for name, text in in_order}
    lines = json_lines(
        {
            "text": post["text"],
            "label": "rumor" if name in rumours else "non-rumor",
            "date": _day(post["time"]),
        }
        for name, post in posts.items()
    )
    return lines.replace("\u2029", r"\u2029")


CONVERTERS: dict[str, Converter] = {
    one.__name__: one
    for one in (ced, checked, checkthat2022, cofacts, factgpt, politifact, snopes2020)
}


def convert(name: str) -> Path:
    """Download and convert a data set. Nothing is written unless its checksum matches."""
    (entry,) = (entry for entry in catalogue()[name]["files"] if "derived_from" in entry)
    return derive(entry, CONVERTERS[name])


def main() -> None:
    parser = ArgumentParser(description="Download a data set's source and convert it.")
    parser.add_argument("name", choices=CONVERTERS)
    try:
        print(f"Wrote {convert(parser.parse_args().name)}; its checksum matches")
    except (ClaimlightError, OSError) as error:
        sys.exit(f"claimlight: {error}")


def _day(time: int | str) -> str:
    if isinstance(time, str):
        return str(parsedate_to_datetime(time).date())
    return str(datetime.fromtimestamp(time, timezone(timedelta(hours=8))).date())


if __name__ == "__main__":
    main()
