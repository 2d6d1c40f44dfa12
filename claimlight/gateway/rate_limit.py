"""Limit each client's requests a minute, across all copies that share a Redis."""

import math
import time
from ipaddress import IPv6Address, IPv6Network, ip_address

from limits import RateLimitItemPerMinute
from limits.errors import StorageError
from limits.storage import storage_from_string
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from claimlight.errors import ClaimlightError
from claimlight.gateway.conversations import REDIS_SECONDS


class RateLimit:
    def __init__(self, per_minute: int, redis_url: str | None) -> None:
        self._limit = RateLimitItemPerMinute(per_minute)
        options = {"wrap_exceptions": True, "socket_timeout": REDIS_SECONDS}
        storage = storage_from_string(redis_url or "memory://", **options)
        self._limiter = FixedWindowRateLimiter(storage)  # type: ignore[arg-type]

    def count(self, address: str) -> None:
        client = _client(address)
        try:
            if not self._limit.amount or self._limiter.hit(self._limit, client):
                return
            reset = self._limiter.get_window_stats(self._limit, client).reset_time
        except StorageError as error:
            raise ClaimlightError("cannot use Redis") from error
        raise TooManyRequests(
            f"too many requests; the limit is {self._limit.amount} a minute",
            retry_after=max(math.ceil(reset - time.time()), 1),
        )


def _client(address: str) -> str:
    """One IPv6 subscriber has a whole /64 of addresses."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
