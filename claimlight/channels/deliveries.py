"""One app's messages, from their arrival to their answer, in the database that all copies share.

They are encrypted, and readers' ids hashed, with keys that come from the app's own secret. That
is never stored, so the database alone gives away nobody's number.
"""

import hmac
from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from pydantic import TypeAdapter
from sqlalchemy import func, select

from claimlight.channels.channel import Channel, Incoming, Outgoing
from claimlight.errors import BusyError
from claimlight.storage.database import Database
from claimlight.storage.queries import insert_into, utc_now
from claimlight.storage.schema import deliveries

# Longer than any answer takes. After it, another copy takes over from one that has died.
LEASE = timedelta(minutes=4)
# WhatsApp repeats a delivery for up to seven days.
REMEMBERED, WORTH_ANSWERING = timedelta(days=8), timedelta(days=1)
MOST_WAITING = 10_000

_DONE = dict.fromkeys(["conversation", "sealed", "due"])


@dataclass
class Delivery:
    """A message and how far its answer has got.

    `notice` names a phrase to say instead of an answer. `unsent` is None until the answer is made.
    `told` are the reports whose answers it holds. In a group, it waits until it `may_speak`.
    """

    incoming: Incoming
    notice: str = ""
    may_speak: bool = False
    unsent: list[Outgoing] | None = None
    told: list[int] = field(default_factory=list)
    id: int = 0
    attempts: int = 0


_DELIVERY = TypeAdapter(Delivery)


class Deliveries:
    def __init__(self, database: Database, channel: Channel) -> None:
        self._transaction, self._channel = database.transaction, channel
        self._box = Fernet(urlsafe_b64encode(bytes.fromhex(self.hashed("key"))))
        self._is_own = deliveries.c.channel == channel.name

    def hashed(self, *parts: object) -> str:
        said = repr((self._channel.name, *parts)).encode()
        return hmac.new(self._channel.secret.encode(), said, "sha256").hexdigest()

    def conversation(self, incoming: Incoming) -> str:
        return self.hashed("chat", incoming.chat)

    def sealed(self, delivery: Delivery) -> bytes:
        return self._box.encrypt(_DELIVERY.dump_json(delivery))

    def opened(self, sealed: bytes) -> Delivery | None:
        """None if it was sealed before the app's secret was changed."""
        try:
            return _DELIVERY.validate_json(self._box.decrypt(sealed))
        except InvalidToken:
            return None

    def is_known(self, incoming: Incoming) -> bool:
        query = select(deliveries.c.id).where(deliveries.c.key == self._key(incoming))
        with self._transaction() as connection:
            return bool(connection.scalar(query))

    def add(self, delivery: Delivery) -> None:
        """Queue a message, unless it has come before."""
        waiting = {"conversation": self.conversation(delivery.incoming), "due": utc_now()}
        with self._transaction() as connection:
            self._insert(self._key(delivery.incoming), sealed=self.sealed(delivery), **waiting)
            if connection.scalars(select(func.count(deliveries.c.due))).one() > MOST_WAITING:
                raise BusyError("too many messages are waiting")

    def is_first(self, *name: object) -> bool:
        """Whether this has not happened lately. From now on, it has."""
        return self._insert(self.hashed("once", *name))

    def take(self) -> Delivery | None:
        """Take the oldest message that is due, and is the first of its chat."""
        waiting = select(func.min(deliveries.c.id)).where(
            self._is_own, deliveries.c.due.is_not(None)
        )
        firsts = waiting.group_by(deliveries.c.conversation).correlate(None)
        while True:
            is_due = deliveries.c.due <= utc_now()
            oldest = select(func.min(deliveries.c.id)).where(deliveries.c.id.in_(firsts), is_due)
            with self._transaction() as connection:
                if not (number := connection.scalar(oldest)):
                    return None
            taken = {"due": utc_now() + LEASE, "attempts": deliveries.c.attempts + 1}
            update = deliveries.update().where(deliveries.c.id == number, is_due).values(taken)
            with self._transaction() as connection:
                row = connection.execute(
                    update.returning(*deliveries.c["sealed", "attempts"])
                ).first()
            if row and (delivery := self.opened(row.sealed)):
                delivery.id, delivery.attempts = number, row.attempts
                return delivery
            if row:
                self._set(number, **_DONE)

    def save(self, delivery: Delivery, wait: timedelta = LEASE) -> None:
        """Keep its progress, and leave it alone for so long."""
        self._set(delivery.id, sealed=self.sealed(delivery), due=utc_now() + wait)

    def finish(self, delivery: Delivery) -> None:
        self._set(delivery.id, **_DONE)

    def _key(self, incoming: Incoming) -> str:
        return self.hashed("message", incoming.id)

    def _insert(self, key: str, **values: Any) -> bool:
        row = {"key": key, "channel": self._channel.name, "attempts": 0, "created": utc_now()}
        with self._transaction() as connection:
            insert = insert_into(connection, deliveries).values(row | values)
            return bool(
                connection.scalar(insert.on_conflict_do_nothing().returning(deliveries.c.id))
            )

    def _set(self, number: int, **values: Any) -> None:
        with self._transaction() as connection:
            connection.execute(deliveries.update().where(deliveries.c.id == number).values(values))


def tidy_deliveries(database: Database) -> None:
    """Erase what is too old to answer, and forget what is too old to come again."""
    with database.transaction() as connection:
        connection.execute(deliveries.delete().where(deliveries.c.created < utc_now() - REMEMBERED))
        is_stale = deliveries.c.due.is_not(None) & (
            deliveries.c.created < utc_now() - WORTH_ANSWERING
        )
        connection.execute(deliveries.update().where(is_stale).values(_DONE))
