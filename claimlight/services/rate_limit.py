"""Limit each client's requests, across all copies that share a Redis."""

import math
import time
from ipaddress import IPv6Address, IPv6Network, ip_address

from flask import request
from limits import RateLimitItemPerMinute
from limits.errors import StorageError
from limits.storage import storage_from_string
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from claimlight.errors import ClaimlightError
from claimlight.services.configuration import REDIS_SECONDS


class RateLimit:
    """A client may make `most` of `what` in so many `minutes`. 0 sets no limit."""

    def __init__(self, what: str, most: int, minutes: int, redis_url: str | None) -> None:
        period = "a minute" if minutes == 1 else f"in {minutes} minutes"
        self._refusal = f"too many {what}; the limit is {most} {period}"
        self._limit = RateLimitItemPerMinute(most, minutes, namespace=what)
        options = {"wrap_exceptions": True, "socket_timeout": REDIS_SECONDS}
        storage = storage_from_string(redis_url or "memory://", **options)
        self._limiter = FixedWindowRateLimiter(storage)  # type: ignore[arg-type]

    def count(self) -> None:
        try:
            if not self._limit.amount or self._limiter.hit(self._limit, _client()):
                return
            reset = self._limiter.get_window_stats(self._limit, _client()).reset_time
        except StorageError as error:
            raise ClaimlightError("cannot use Redis") from error
        raise TooManyRequests(self._refusal, retry_after=max(math.ceil(reset - time.time()), 1))

    def forget(self) -> None:
        self._limiter.clear(self._limit, _client())


def _client() -> str:
    """One IPv6 subscriber has a whole /64 of addresses."""
    try:
        parsed = ip_address(request.remote_addr or "")
    except ValueError:
        return "unknown"
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return str(parsed)
