"""Read dates as people spell them, without guessing between day and month."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from typing import Literal

import regex
from dateutil import parser
from openpyxl.utils.datetime import from_excel

from claimlight.errors import InputError
from claimlight.tables.cells import on_one_line

DateOrder = Literal["dmy", "mdy"]

_DAY_AND_MONTH = regex.compile(r"(\d{1,2})[-/. ](\d{1,2})[-/. ](?:\d{4}|\d{2})\b")
_EXCEL_SERIAL = regex.compile(r"\d{5}(?:\.\d+)?")
_ISO = regex.compile(r"\d{4}-\d\d-\d\d(?=$|[T ]\d)")
_ORDER_ADVICE = "write it as YYYY-MM-DD, or say whether the day or the month comes first"
_BLANK = {"", "-", "–", "—", "n/a", "na", "#n/a", "none", "null", "unknown", "未知", "无"}


class AmbiguousDateError(InputError):
    """A date may begin with its day or its month."""


def infer_order(values: Iterable[object]) -> DateOrder | None:
    """Find the order that a column's dates prove, as 25/03/2021 does; None if none or both."""
    pairs = [match for value in values if (match := _DAY_AND_MONTH.match(_spelling(value)))]
    day_first = any(int(pair[1]) > 12 for pair in pairs)
    month_first = any(int(pair[2]) > 12 for pair in pairs)
    if day_first == month_first:
        return None
    return "dmy" if day_first else "mdy"


def iso_date(value: object, order: DateOrder | None) -> str | None:
    """Spell a date as YYYY-MM-DD, or as much of that as it gives. Raises ValueError."""
    text = _spelling(value)
    if text.lower() in _BLANK:
        return None
    if iso := _ISO.match(text):
        with suppress(ValueError):
            return date.fromisoformat(iso[0]).isoformat()
    if _EXCEL_SERIAL.fullmatch(text):
        return f"{from_excel(float(text)):%Y-%m-%d}"
    pair = _DAY_AND_MONTH.match(text)
    if pair and not order and int(pair[1]) != int(pair[2]) and max(map(int, pair.groups())) <= 12:
        raise AmbiguousDateError(f'the date "{text[:60]}" is ambiguous; {_ORDER_ADVICE}')
    try:
        # A part that the text leaves out comes from the default, and so differs between the two.
        one, other = (
            parser.parse(
                text, default=default, dayfirst=bool(pair) and order == "dmy", ignoretz=True
            )
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except (ArithmeticError, ValueError) as error:
        raise ValueError(f'"{text[:60]}" is not a date; write it as YYYY-MM-DD') from error
    if one.year != other.year:
        raise ValueError(f'"{text[:60]}" has no year; write it as YYYY-MM-DD')
    known = 4 if one.month != other.month else 7 if one.day != other.day else 10
    return one.date().isoformat()[:known]


def _spelling(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    text = on_one_line(unicodedata.normalize("NFKC", "" if value is None else str(value)))
    if text.isascii():
        return text.removesuffix("-") or text
    return (
        regex.sub(r"\s*[年月]\s*", "-", regex.sub("[日号]", " ", text)).strip().removesuffix("-")
        or text
    )
