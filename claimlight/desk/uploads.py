"""Hold an editor's file between its preview and its import, where every copy can read it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sqlalchemy import select
from werkzeug.utils import secure_filename

from claimlight.errors import InputError
from claimlight.storage.database import Database
from claimlight.storage.queries import insert_once, utc_now
from claimlight.storage.schema import uploads

LIFETIME = timedelta(days=1)


class Upload(NamedTuple):
    name: str
    content: bytes

    @contextmanager
    def as_a_file(self) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            path = Path(folder, secure_filename(f"upload{Path(self.name).suffix}")[:50])
            path.write_bytes(self.content)
            yield path


class Uploads:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def keep(self, upload: Upload) -> str:
        token = secrets.token_hex(16)
        with self._transaction() as connection:
            connection.execute(uploads.delete().where(uploads.c.created < utc_now() - LIFETIME))
            insert_once(connection, uploads, token=token, **upload._asdict())
        return token

    def get(self, token: str) -> Upload:
        query = select(*uploads.c["name", "content"]).where(uploads.c.token == token)
        with self._transaction() as connection:
            if not (token.isalnum() and (row := connection.execute(query).first())):
                raise InputError("that upload is no longer here; choose the file again")
            return Upload(*row)

    def drop(self, token: str) -> None:
        with self._transaction() as connection:
            connection.execute(uploads.delete().where(uploads.c.token == token))
