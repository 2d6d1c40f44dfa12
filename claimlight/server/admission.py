"""Let a few requests work at once and a few more wait, refuse the rest, and give no client all."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from threading import Lock, Semaphore
from weakref import WeakValueDictionary

from claimlight.errors import BusyError

# For checks and chat messages. Probes can hold only half of the turns, so never starve them.
WORKING, WAITING = 8, 64
# Texts of more characters have turns of their own, so that short ones never wait behind them.
LONG_TEXT, LONG_WORKING, LONG_WAITING = 2000, 2, 6
SECONDS_FOR_A_TURN = 45
# Reading a picture is about as much work as checking so much text.
CHARACTERS_PER_PICTURE = 4000


class Lane:
    """A bounded queue for turns to work. `patience` is the longest wait, in seconds.

    A named client gets half of the turns and three quarters of the places.
    """

    def __init__(self, working: int, waiting: int, patience: float) -> None:
        self._working, self._size, self._patience = working, working + waiting, patience
        self._turns, self._places = Semaphore(working), Semaphore(self._size)
        self._by_name: WeakValueDictionary[tuple[str, str], Semaphore] = WeakValueDictionary()
        self._naming = Lock()

    @contextmanager
    def turn(
        self, client: str = "", conversation: str = "", patience: float | None = None
    ) -> Iterator[None]:
        """Wait for a turn, or raise BusyError. A conversation's requests go one by one."""
        places = [*self._own("places", client, self._size * 3 // 4), self._places]
        turns = [
            *self._own("conversation", conversation, 1),
            *self._own("turns", client, max(self._working // 2, 1)),
            self._turns,
        ]
        give_up = time.monotonic() + (patience or self._patience)
        with ExitStack() as held:
            for one in (*places, *turns):
                if not one.acquire(timeout=0 if one in places else give_up - time.monotonic()):
                    raise BusyError("the server is busy; try again in a moment")
                held.callback(one.release)
            yield

    def _own(self, kind: str, name: str, size: int) -> list[Semaphore]:
        with self._naming:
            return [self._by_name.setdefault((kind, name), Semaphore(size))] if name else []


class Admission:
    def __init__(self) -> None:
        self.short = Lane(WORKING, WAITING, SECONDS_FOR_A_TURN)
        self.long = Lane(LONG_WORKING, LONG_WAITING, SECONDS_FOR_A_TURN)

    def turn(
        self, client: str, length: int, conversation: str = "", patience: float | None = None
    ) -> AbstractContextManager[None]:
        lane = self.long if length > LONG_TEXT else self.short
        return lane.turn(client, conversation, patience)
