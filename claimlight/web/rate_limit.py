"""Limit each client's requests, across all copies that share a Redis."""

import math
import time
from contextlib import suppress

from limits import RateLimitItemPerMinute
from limits.errors import StorageError
from limits.storage import storage_from_string
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from claimlight.errors import ClaimlightError
from claimlight.settings import REDIS_SECONDS
from claimlight.web.clients import client

# Shares and reports.
STORED_PER_HOUR = 30


class RateLimit:
    """Lets a client make `most` of `what` in so many `minutes`. 0 sets no limit."""

    def __init__(self, what: str, most: int, minutes: int, redis_url: str | None) -> None:
        period = "a minute" if minutes == 1 else f"in {minutes} minutes"
        self._refusal = f"too many {what}; the limit is {most} {period}"
        self._limit = RateLimitItemPerMinute(most, minutes, namespace=what)
        options = {"wrap_exceptions": True, "socket_timeout": REDIS_SECONDS}
        storage = storage_from_string(redis_url or "memory://", **options)
        self._limiter = FixedWindowRateLimiter(storage)  # type: ignore[arg-type]

    def admits(self, who: str, cost: int = 1) -> bool:
        """Count something against somebody's limit, and say whether it was within it."""
        if not (cost and self._limit.amount):
            return True
        try:
            # Redis refuses a bool.
            return self._limiter.hit(self._limit, who, cost=int(cost))
        except StorageError as error:
            raise ClaimlightError("cannot use Redis") from error

    def count(self, cost: int = 1) -> None:
        """Count this request, and refuse it if its client is over the limit."""
        if self.admits(client(), cost):
            return
        reset = 0.0
        with suppress(StorageError):
            reset = self._limiter.get_window_stats(self._limit, client()).reset_time
        raise TooManyRequests(self._refusal, retry_after=max(math.ceil(reset - time.time()), 1))

    def forget(self) -> None:
        self._limiter.clear(self._limit, client())
