"""Who is signed in. It is in the database, so that every copy of the server agrees."""

import secrets
from datetime import timedelta

from sqlalchemy import select

from claimlight.storage.database import Database
from claimlight.storage.queries import insert_once, utc_now
from claimlight.storage.schema import sign_ins, signing_key

LIFETIME = timedelta(hours=24)


class SignIns:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def signing_key(self) -> bytes:
        with self._transaction() as connection:
            return connection.scalars(select(signing_key)).one().encode()

    def start(self) -> str:
        token = secrets.token_hex(16)
        with self._transaction() as connection:
            connection.execute(sign_ins.delete().where(sign_ins.c.created < utc_now() - LIFETIME))
            insert_once(connection, sign_ins, token=token)
        return token

    def holds(self, token: str) -> bool:
        is_live = (sign_ins.c.token == token) & (sign_ins.c.created >= utc_now() - LIFETIME)
        with self._transaction() as connection:
            return bool(connection.scalar(select(sign_ins.c.token).where(is_live)))

    def end(self, token: str) -> None:
        with self._transaction() as connection:
            connection.execute(sign_ins.delete().where(sign_ins.c.token == token))
