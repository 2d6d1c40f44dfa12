"""Editors' accounts, and who is signed in. Both are in the database, so that every copy agrees."""

import secrets
import unicodedata
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import select
from werkzeug.security import check_password_hash, generate_password_hash

from claimlight.errors import InputError
from claimlight.storage.database import Database
from claimlight.storage.queries import insert_once, utc_now
from claimlight.storage.schema import editors, sign_ins, signing_key

LIFETIME = timedelta(hours=24)
LONGEST_NAME, SHORTEST_PASSWORD = 80, 10


class Editor(NamedTuple):
    """Only a lead manages accounts."""

    name: str
    is_lead: bool


# Whoever signs in with the desk's one password.
SHARED = Editor("", is_lead=True)


class Accounts:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def all(self) -> list[Editor]:
        query = select(editors.c.name, editors.c.is_lead).order_by(editors.c.name)
        with self._transaction() as connection:
            return [Editor(*row) for row in connection.execute(query)]

    def named(self, name: str) -> Editor | None:
        wanted = _tidied(name).casefold()
        return next((one for one in self.all() if one.name.casefold() == wanted), None)

    def add(self, name: str, password: str, is_lead: bool) -> Editor:
        name = _tidied(name)
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise InputError(f"give a name of up to {LONGEST_NAME} characters")
        if self.named(name):
            raise InputError("there is already an account of that name")
        row = {"name": name, "password_hash": _hashed(password), "is_lead": is_lead}
        with self._transaction() as connection:
            connection.execute(editors.insert(), row)
        return Editor(name, is_lead)

    def set_password(self, editor: Editor, password: str) -> None:
        """Change a password, which ends that editor's sign-ins."""
        update = editors.update().where(editors.c.name == editor.name)
        with self._transaction() as connection:
            connection.execute(update.values(password_hash=_hashed(password)))
            connection.execute(sign_ins.delete().where(sign_ins.c.editor == editor.name))

    def remove(self, editor: Editor) -> None:
        with self._transaction() as connection:
            connection.execute(editors.delete().where(editors.c.name == editor.name))
            connection.execute(sign_ins.delete().where(sign_ins.c.editor == editor.name))

    def verified(self, name: str, password: str) -> Editor | None:
        editor = self.named(name)
        query = select(editors.c.password_hash).where(editors.c.name == (editor or SHARED).name)
        with self._transaction() as connection:
            known = connection.scalar(query)
        # An unknown name takes as long as a known one.
        known = known or f"scrypt:32768:8:1${secrets.token_hex(8)}$"
        return editor if check_password_hash(known, password.strip()) else None

    def signing_key(self) -> bytes:
        with self._transaction() as connection:
            return connection.scalars(select(signing_key)).one().encode()

    def sign_in(self, editor: Editor) -> str:
        token = secrets.token_hex(16)
        with self._transaction() as connection:
            connection.execute(sign_ins.delete().where(sign_ins.c.created < utc_now() - LIFETIME))
            insert_once(connection, sign_ins, token=token, editor=editor.name)
        return token

    def signed_in(self, token: str) -> Editor | None:
        is_live = (sign_ins.c.token == token) & (sign_ins.c.created >= utc_now() - LIFETIME)
        with self._transaction() as connection:
            name = connection.scalar(select(sign_ins.c.editor).where(is_live))
        return None if name is None else self.named(name) if name else SHARED

    def sign_out(self, token: str) -> None:
        with self._transaction() as connection:
            connection.execute(sign_ins.delete().where(sign_ins.c.token == token))


def _tidied(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def _hashed(password: str) -> str:
    if len(password.strip()) < SHORTEST_PASSWORD:
        raise InputError(f"a password needs at least {SHORTEST_PASSWORD} characters")
    return generate_password_hash(password.strip())
