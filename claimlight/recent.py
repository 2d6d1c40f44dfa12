"""Remember recent checks, as one rumour is pasted by many people."""

import os
from collections.abc import Callable, Hashable
from threading import Lock

from cachetools import TTLCache

from claimlight.results import Check

SECONDS = 600
MOST_CHARACTERS = 500_000


class RecentChecks:
    """In memory only. CLAIMLIGHT_CACHE=0 turns it off."""

    def __init__(self) -> None:
        self._is_on = os.environ.get("CLAIMLIGHT_CACHE") != "0"
        self._checks: TTLCache = TTLCache(MOST_CHARACTERS, SECONDS, getsizeof=_size)
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], Check]) -> Check:
        with self._lock:
            known = self._checks.get(key)
        check = known or make()
        if self._is_on and not known:
            with self._lock:
                self._checks[key] = check
        return check


def _size(check: Check) -> int:
    return len(check.text) + 100
