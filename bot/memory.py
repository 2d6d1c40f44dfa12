"""Stores for conversations that stay small: in this process, or in a Redis that copies share.

Rasa's own keep every turn for ever and send them all with each action call. Every rule here is one
turn long, so the slots are all that a later turn needs.
"""

import os
from typing import Any

from cachetools import TTLCache
from rasa.core.lock import TicketLock
from rasa.core.lock_store import RedisLockStore
from rasa.core.tracker_store import InMemoryTrackerStore, RedisTrackerStore
from rasa.shared.core.events import ActionExecuted, SessionStarted, SlotSet
from rasa.shared.core.trackers import DialogueStateTracker
from redis import Redis

IDLE_SECONDS = 2 * 60 * 60
MOST_CHARACTERS = 100_000_000
REDIS_SECONDS = 5
SLOTS = "language", "checks", "answered", "secret"


class SlotStore(InMemoryTrackerStore):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.store: TTLCache = TTLCache(MOST_CHARACTERS, IDLE_SECONDS, getsizeof=len)

    async def save(self, tracker: DialogueStateTracker) -> None:
        await super().save(_slots_of(tracker))


class RedisSlotStore(RedisTrackerStore):
    def __init__(self, domain: Any, **options: Any) -> None:
        super().__init__(domain, key_prefix="claimlight")
        self.red = _redis()

    async def save(self, tracker: DialogueStateTracker, timeout: float | None = None) -> None:
        """Overwrite the conversation with its slots. Rasa's own method would append events."""
        slots = self.serialise_tracker(_slots_of(tracker))
        self.red.set(self.key_prefix + tracker.sender_id, slots, ex=IDLE_SECONDS)


class RedisLocks(RedisLockStore):
    def __init__(self, **options: Any) -> None:
        super().__init__(key_prefix="claimlight")
        self.red = _redis()

    def save_lock(self, lock: TicketLock) -> None:
        """Save a lock with an expiry, as a server that is killed leaves its locks behind."""
        self.red.set(self.key_prefix + lock.conversation_id, lock.dumps(), ex=IDLE_SECONDS)


def _slots_of(tracker: DialogueStateTracker) -> DialogueStateTracker:
    events = [
        ActionExecuted("action_session_start"),
        SessionStarted(),
        *(SlotSet(name, tracker.get_slot(name)) for name in SLOTS),
        ActionExecuted("action_listen"),
    ]
    return DialogueStateTracker.from_events(tracker.sender_id, events)


def _redis() -> Redis:
    """Connect to Redis by URL, which Rasa's settings do not take."""
    url = os.environ["CLAIMLIGHT_REDIS_URL"].strip()
    return Redis.from_url(url, decode_responses=True, socket_timeout=REDIS_SECONDS)
