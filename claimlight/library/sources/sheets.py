"""Read a CSV, TSV or Excel table at an address."""

from collections.abc import Iterator

import regex

from claimlight.errors import ClaimlightError, InputError
from claimlight.library.columns import COLUMNS
from claimlight.library.omissions import nothing_found, passed_over
from claimlight.library.sources.client import Client
from claimlight.library.sources.reading import Document, Reading
from claimlight.library.sources.replies import MEDIUM, Reply
from claimlight.tables.files import readable_suffix
from claimlight.tables.grids import UTF8
from claimlight.tables.sheets import Steering, read_sheets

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
    reply.check_size()
    is_workbook = reply.start().startswith(b"PK\x03\x04")
    if not (is_workbook or reply.is_framed or reply.text().endswith("\n")):
        raise ClaimlightError("the table seems to be cut short")
    path = reply.path.rename(reply.path.with_suffix(".xlsx" if is_workbook else ".csv"))
    encoding = reading.options.get("encoding") or UTF8
    try:
        readable_suffix(path, encoding)
        rows, sheets = read_sheets(path, Steering(COLUMNS, {}), encoding)
        if not any(sheet.is_read for sheet in sheets):
            raise nothing_found(path, sheets)
    except InputError as error:
        raise InputError(str(error).replace(str(path), "the table")) from error
    reading.notes += [note for sheet in sheets for note in passed_over(sheet)]
    yield Document(reading.url, rows)
    reading.state["validators"] = reply.validators
    reading.is_complete = True
