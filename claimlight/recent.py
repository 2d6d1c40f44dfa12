"""Remember recent checks, as one rumour is pasted by many people."""

import os
from collections.abc import Callable, Hashable, Sequence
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

    def get_or_make(
        self, texts: Sequence[str], conditions: Hashable, make: Callable[[list[str]], list[Check]]
    ) -> list[Check]:
        """`make` is given the texts that have not been checked under these conditions."""
        with self._lock:
            known = {text: one for text in texts if (one := self._checks.get((text, conditions)))}
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        made = dict(zip(missing, make(missing), strict=True)) if missing else {}
        if self._is_on:
            with self._lock:
                self._checks.update({(text, conditions): check for text, check in made.items()})
        return [known.get(text) or made[text] for text in texts]


def _size(check: Check) -> int:
    return len(check.text) + 100
