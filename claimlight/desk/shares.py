"""Checks that readers have saved under a link."""

import hashlib
import hmac
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import RowMapping, select

from claimlight.database.connection import Database
from claimlight.database.queries import Page, having_words, insert_once, page_of
from claimlight.database.schema import shares
from claimlight.results import Check

TOKEN_BYTES = 18

_CHECK = TypeAdapter(Check)


@dataclass(frozen=True)
class SharedCheck:
    """`language` is the one in which its reader was answered."""

    token: str
    check: Check
    language: str
    created: datetime


class Shares:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def add(self, check: Check, language: str, conversation: str) -> str:
        """The token comes from the conversation's random id, so it cannot be guessed, and a
        second press of the button gives the same link."""
        digest = hmac.digest(
            conversation.encode(), repr((check, language)).encode(), hashlib.sha256
        )
        token = urlsafe_b64encode(digest[:TOKEN_BYTES]).decode()
        row = {"token": token, "text": check.text, "result": check.to_dict(), "language": language}
        with self._transaction() as connection:
            insert_once(connection, shares, **row)
        return token

    def get(self, token: str) -> SharedCheck | None:
        with self._transaction() as connection:
            rows = connection.execute(select(shares).where(shares.c.token == token)).mappings()
            return next(map(_shared, rows), None)

    def newest(self, search: str = "", page: int = 1) -> Page[SharedCheck]:
        """`search` is some words of the message, or its link."""
        is_linked = having_words(search.rpartition("/")[2], shares.c.token) & ("/" in search)
        query = select(shares).where(having_words(search, shares.c.text) | is_linked)
        with self._transaction() as connection:
            return page_of(connection, query.order_by(shares.c.created.desc()), page, _shared)

    def delete(self, token: str) -> None:
        with self._transaction() as connection:
            connection.execute(shares.delete().where(shares.c.token == token))


def _shared(row: RowMapping) -> SharedCheck:
    check = _CHECK.validate_python(row["result"])
    return SharedCheck(row["token"], check, row["language"], row["created"])
