"""Read a CSV, TSV or Excel table at an address."""

from collections.abc import Iterator
from zipfile import is_zipfile

import regex

from claimlight.errors import ClaimlightError, InputError
from claimlight.library.importing import COLUMNS
from claimlight.library.sources.client import Client
from claimlight.library.sources.reading import Document, Reading
from claimlight.library.sources.replies import MEDIUM, Reply
from claimlight.tables.files import read_rows

_GOOGLE_SHEET = regex.compile(
    r"https?://docs\.google\.com/spreadsheets(?:/u/\d+)?/d/(?P<id>(?P<published>e/)?[\w-]+)"
    r"(?:/(?:edit|view|preview|htmlview|pubhtml)?)?(?:[?#].*)?"
)


def read_sheet(reading: Reading) -> Iterator[Document]:
    url, validators = export_link(reading.url), reading.state.get("validators")
    with Client(reading).fetch(url, validators, limit=MEDIUM) as reply:
        if reply.is_news():
            yield from sheet_documents(reading, reply)


def export_link(url: str) -> str:
    """Turn a Google sheet's link into that of its file: one tab if it names one, else all."""
    sheet = _GOOGLE_SHEET.fullmatch(url)
    if not sheet:
        return url
    tab = regex.search(r"[?#&](gid=\d+)", url)
    action = "pub?output" if sheet["published"] else "export?format"
    file = f"csv&{tab[1]}" if tab else "xlsx"
    return f"https://docs.google.com/spreadsheets/d/{sheet['id']}/{action}={file}"


def sheet_documents(reading: Reading, reply: Reply) -> Iterator[Document]:
    if reply.start().startswith(b"<"):
        raise ClaimlightError("the address gives a web page, not a table; is it shared publicly?")
    path = reply.path.rename(reply.path.with_suffix(".xlsx" if is_zipfile(reply.path) else ".csv"))
    try:
        rows = read_rows(path, COLUMNS)
    except InputError as error:
        raise InputError(str(error).replace(str(path), "the table")) from error
    yield Document(reading.url, rows)
    reading.state["validators"] = reply.validators
    reading.is_complete = True
