"""Checks that readers have saved under a link."""

import hashlib
import hmac
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import RowMapping, select

from claimlight.errors import BusyError, NotFoundError, TextTooLongError
from claimlight.results import Check
from claimlight.storage.database import Database
from claimlight.storage.queries import Page, characters_stored, having_words, insert_once, page_of
from claimlight.storage.schema import shares

TOKEN_BYTES = 18
# In characters: of one message, and of all that are shared.
LONGEST_SHARED, MOST_CHARACTERS = 10_000, 50_000_000

_IS_LIVE = shares.c.text != ""
_SHARES = select(
    *shares.c["token", "result", "language", "created"],
    shares.c.picture.is_not(None).label("has_picture"),
)
_CHECK = TypeAdapter(Check)


@dataclass(frozen=True)
class SharedCheck:
    """A saved check. `language` is the one in which its reader was answered."""

    token: str
    check: Check
    language: str
    created: datetime
    has_picture: bool


class Shares:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def add(self, check: Check, language: str, secret: str, picture: bytes | None = None) -> str:
        """Save a check, and return its link's token.

        That comes from the conversation's random `secret`, so it cannot be guessed, and a second
        press of the button gives the same link.
        """
        if len(check.text) > LONGEST_SHARED:
            raise TextTooLongError(f"a shared message may have {LONGEST_SHARED:,} characters")
        shown = repr((check, language)).encode() + (picture or b"")
        digest = hmac.digest(secret.encode(), shown, hashlib.sha256)
        token = urlsafe_b64encode(digest[:TOKEN_BYTES]).decode()
        result = check.to_dict() | {"html": ""}
        with self._transaction() as connection:
            if characters_stored(connection, shares) >= MOST_CHARACTERS:
                raise BusyError("there is no room for more shared checks")
        with self._transaction() as connection:
            row = {"text": check.text, "result": result, "language": language, "picture": picture}
            insert_once(connection, shares, token=token, **row)
        if not self.get(token):
            raise NotFoundError("the editors have deleted that shared check")
        return token

    def get(self, token: str) -> SharedCheck | None:
        with self._transaction() as connection:
            rows = connection.execute(_SHARES.where(_IS_LIVE, shares.c.token == token))
            return next(map(_shared, rows.mappings()), None)

    def picture(self, token: str) -> bytes | None:
        with self._transaction() as connection:
            return connection.scalar(select(shares.c.picture).where(shares.c.token == token))

    def newest(self, search: str = "", page: int = 1) -> Page[SharedCheck]:
        """List the shares, newest first. `search` is some words of a message, or its link."""
        token = search.strip("/ ").rpartition("/")[2]
        is_linked = having_words(token, shares.c.token) & bool(token and "/" in search)
        query = _SHARES.where(_IS_LIVE, having_words(search, shares.c.text) | is_linked)
        with self._transaction() as connection:
            return page_of(connection, query.order_by(shares.c.created.desc()), page, _shared)

    def delete(self, token: str) -> None:
        """Erase a share but keep its token, so that the same button cannot bring it back."""
        with self._transaction() as connection:
            connection.execute(
                shares.update()
                .where(shares.c.token == token)
                .values(text="", result={}, picture=None)
            )


def _shared(row: RowMapping) -> SharedCheck:
    check = _CHECK.validate_python(row["result"])
    return SharedCheck(row["token"], check, row["language"], row["created"], row["has_picture"])
