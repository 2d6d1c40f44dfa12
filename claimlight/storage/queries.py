"""Statements that the stores have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

from sqlalchemy import (
    ColumnElement,
    Connection,
    RowMapping,
    Select,
    Table,
    and_,
    func,
    or_,
    select,
    true,
)
from sqlalchemy.dialects import postgresql, sqlite

PAGE_SIZE = 25
MOST_SEARCH_WORDS = 20
CHARACTERS_PER_ROW, PICTURE_BYTES_PER_CHARACTER = 400, 25

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    """One page of results, numbered from 1. `total` counts the items on all pages."""

    items: list[Item]
    number: int
    total: int

    @property
    def last(self) -> int:
        return _last_page(self.total)


def page_of(
    connection: Connection, query: Select, number: int, make: Callable[[RowMapping], Item]
) -> Page[Item]:
    """Fetch one page of a query. A number out of range gives the nearest page."""
    total = connection.scalars(select(func.count()).select_from(query.subquery())).one()
    number = min(max(number, 1), _last_page(total))
    rows = connection.execute(query.limit(PAGE_SIZE).offset((number - 1) * PAGE_SIZE))
    return Page(list(map(make, rows.mappings())), number, total)


def having_words(search: str, *columns: ColumnElement[str]) -> ColumnElement[bool]:
    words = search.replace("\0", " ").split()[:MOST_SEARCH_WORDS]
    found = (or_(*(one.icontains(word, autoescape=True) for one in columns)) for word in words)
    return and_(true(), *found)


def having_id(table: Table, *ids: int) -> ColumnElement[bool]:
    """Match rows by id. One too large for the column matches nothing, rather than raising."""
    return table.c.id.in_([one for one in ids if 0 < one < 2**31])


def insert_into(connection: Connection, table: Table) -> Any:
    """Make an insert that can say what to do on a conflict."""
    return (postgresql if connection.dialect.name == "postgresql" else sqlite).insert(table)


def insert_once(connection: Connection, table: Table, **row: Any) -> None:
    """Insert a row with the current time, unless it is there already."""
    insert = insert_into(connection, table).values(**row, created=utc_now())
    connection.execute(insert.on_conflict_do_nothing())


def characters_stored(connection: Connection, table: Table, *conditions: Any) -> int:
    """Count the characters of the rows' `text`, and some for each row and picture."""
    of_picture = func.coalesce(func.length(table.c.picture), 0) // PICTURE_BYTES_PER_CHARACTER
    total = func.sum(func.length(table.c.text) + of_picture + CHARACTERS_PER_ROW)
    return connection.scalar(select(total).where(*conditions)) or 0


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _last_page(total: int) -> int:
    return max(-(-total // PAGE_SIZE), 1)
