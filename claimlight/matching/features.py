"""What search needs of a wording. It is slow to work out, so it is cached on disk."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from tqdm import tqdm

from claimlight.errors import ClaimlightError
from claimlight.inference.spec import digest
from claimlight.matching.embedder import Embedder
from claimlight.matching.message import as_query
from claimlight.paths import cache_folder
from claimlight.text.links import links_in
from claimlight.text.normalising import terms

# Raise it when normalising, terms or links change.
FEATURES_VERSION = 1
TEXTS_PER_STEP = 512

_SET_UP = """
    PRAGMA secure_delete = ON;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS features (key INTEGER PRIMARY KEY, vector, terms, links)
"""
_ASKED_FOR = "FROM features WHERE key IN (SELECT value FROM json_each(?))"


class Features(NamedTuple):
    """A vector of 32-bit floats, and terms and links with a line for each."""

    vector: bytes
    terms: str
    links: str


class FeatureCache:
    """One file for each embedder, which every library and process on the machine shares."""

    def __init__(self, embed: Embedder) -> None:
        self.embed = embed
        self._name = f"{digest(embed.name, FEATURES_VERSION)}.db"

    def __call__(self, texts: Sequence[str]) -> list[Features]:
        """Give each text's features, making those that are missing."""
        keys = list(map(_key, texts))
        rows = self._run(f"SELECT * {_ASKED_FOR}", json.dumps(keys))
        known = {key: Features(*rest) for key, *rest in rows}
        missing = [*{text: 0 for text, key in zip(texts, keys, strict=True) if key not in known}]
        starts = range(0, len(missing), TEXTS_PER_STEP)
        # A server's log shares standard error, and must stay one JSON object a line.
        is_watched = len(starts) > 2 and not logging.root.handlers
        for start in tqdm(starts, "Indexing", leave=False, disable=not is_watched):
            known |= self._made(missing[start : start + TEXTS_PER_STEP])
        return [known[key] for key in keys]

    def missing(self, texts: Iterable[str]) -> list[str]:
        keys = {_key(text): text for text in texts}
        known = {key for (key,) in self._run(f"SELECT key {_ASKED_FOR}", json.dumps([*keys]))}
        return [text for key, text in keys.items() if key not in known]

    def forget(self, texts: Iterable[str]) -> None:
        self._run(f"DELETE {_ASKED_FOR}", json.dumps(list(map(_key, texts))))

    def _made(self, texts: Sequence[str]) -> dict[int, Features]:
        queries = list(map(as_query, texts))
        made = {
            _key(text): Features(
                vector.tobytes(), "\n".join(terms(query)), "\n".join(links_in(text))
            )
            for text, query, vector in zip(texts, queries, self.embed(queries), strict=True)
        }
        values = [value for key, features in made.items() for value in (key, *features)]
        rows = ", ".join(["(?, ?, ?, ?)"] * len(made))
        self._run(f"INSERT OR IGNORE INTO features VALUES {rows}", *values)
        return made

    def _run(self, statement: str, *values: object) -> list[Any]:
        path = cache_folder("vectors") / self._name
        try:
            with closing(sqlite3.connect(path, timeout=60)) as connection, connection:
                return connection.executescript(_SET_UP).execute(statement, values).fetchall()
        except sqlite3.OperationalError as error:
            raise ClaimlightError(f"cannot use the cache at {path}: {error}") from error
        except sqlite3.DatabaseError:
            # It is damaged, and begins again empty.
            path.unlink(missing_ok=True)
            return []


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())
