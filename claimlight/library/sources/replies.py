"""A server's reply, kept in a file so that a large one is never whole in memory."""

import codecs
import gzip
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from w3lib.encoding import html_to_unicode

from claimlight.errors import BusyError, ClaimlightError

GONE = (404, 410)
DAMAGED = "sent a reply that is cut short or damaged"

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


@dataclass(frozen=True)
class Limit:
    """The most that one download may take. Its size is counted unpacked."""

    megabytes: float
    seconds: float


SMALL, MEDIUM, LARGE = Limit(10, 120), Limit(50, 300), Limit(1000, 1800)


@dataclass(frozen=True)
class Reply:
    """A whole reply, unpacked into a file. `is_diverted` after a temporary redirect."""

    url: str
    status: int
    headers: Mapping[str, str]
    path: Path
    is_diverted: bool

    @property
    def validators(self) -> dict[str, str]:
        """The headers that ask for the same address only if it has changed."""
        return {ask: self.headers[tag] for tag, ask in _VALIDATORS.items() if tag in self.headers}

    @property
    def is_framed(self) -> bool:
        """Whether the server marked the body's end. If not, a cut looks like the end."""
        marks = ("Content-Length", "Transfer-Encoding", "Content-Encoding")
        return any(mark in self.headers for mark in marks)

    def is_news(self) -> bool:
        """Tell a body from "not modified", and raise any other status."""
        if self.status in (200, 304):
            return self.status == 200
        if self.status == 429 or "Retry-After" in self.headers:
            raise BusyError(f"the server asks to be left alone for now (HTTP {self.status})")
        raise ClaimlightError(f"the server answered HTTP {self.status}")

    def start(self) -> bytes:
        """Give the first bytes that can say what the body is."""
        with self.path.open("rb") as file:
            return file.read(2**14).removeprefix(codecs.BOM_UTF8).lstrip()

    def check_size(self) -> None:
        """Refuse a body that is too large to be read whole."""
        if self.path.stat().st_size > MEDIUM.megabytes * 2**20:
            raise ClaimlightError(f"the reply is larger than {MEDIUM.megabytes:g} MB")

    def text(self) -> str:
        self.check_size()
        return html_to_unicode(self.headers.get("Content-Type"), self.path.read_bytes())[1]

    def json(self) -> dict[str, Any]:
        """Read an API's reply, or give an empty object if it is something else."""
        try:
            found = json.loads(self.text())
        except (RecursionError, ValueError):
            return {}
        return found if isinstance(found, dict) else {}


def save(body: Any, path: Path, limit: Limit) -> None:
    with path.open("wb") as file:
        while chunk := body.read(2**16):
            file.write(chunk)
            if file.tell() > limit.megabytes * 2**20:
                raise ClaimlightError(f"sent more than {limit.megabytes:g} MB")


def unpack(path: Path, limit: Limit) -> None:
    """Replace a gzipped file by what it holds."""
    with path.open("rb") as file:
        if file.read(2) != b"\x1f\x8b":
            return
    try:
        with gzip.open(path.replace(path.with_suffix(".gz"))) as packed:
            save(packed, path, limit)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ClaimlightError(DAMAGED) from error
