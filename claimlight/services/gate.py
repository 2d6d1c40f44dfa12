"""Let a few requests work at once, a few more wait, and refuse the rest at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Semaphore
from weakref import WeakValueDictionary

from claimlight.errors import BusyError


class Gate:
    """`patience` is the longest wait for a turn, in seconds."""

    def __init__(self, working: int, waiting: int, patience: float) -> None:
        self._places, self._turns = Semaphore(working + waiting), Semaphore(working)
        self._patience = patience
        self._by_key: WeakValueDictionary[object, Semaphore] = WeakValueDictionary()

    @contextmanager
    def turn(self, key: str | None = None) -> Iterator[None]:
        """Requests with the same key go one by one, and hold no turn while they wait for that."""
        own = self._by_key.setdefault(key or object(), Semaphore())
        with (
            _holding(self._places, 0),
            _holding(own, self._patience),
            _holding(self._turns, self._patience),
        ):
            yield


@contextmanager
def _holding(semaphore: Semaphore, patience: float) -> Iterator[None]:
    if not semaphore.acquire(timeout=patience):
        raise BusyError("the server is busy; try again in a moment")
    try:
        yield
    finally:
        semaphore.release()
