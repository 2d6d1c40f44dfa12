"""Hold marked pictures for as long as their conversations: in memory, or in a shared Redis."""

from contextlib import suppress
from threading import Lock

from cachetools import TTLCache
from redis import RedisError

from claimlight.chat.conversations import connect_to_redis

SECONDS, MOST_BYTES = 2 * 60 * 60, 100 * 2**20
KEY_PREFIX = "claimlight:picture:"


class HeldPictures:
    """A picture that cannot be held is as one that has expired: the check stands without it."""

    def __init__(self, redis_url: str) -> None:
        self._redis = connect_to_redis(redis_url)
        self._own: TTLCache[str, bytes] = TTLCache(MOST_BYTES, SECONDS, getsizeof=len)
        self._lock = Lock()

    def hold(self, key: str, jpeg: bytes) -> None:
        if self._redis:
            with suppress(RedisError):
                self._redis.set(KEY_PREFIX + key, jpeg, ex=SECONDS)
            return
        with self._lock:
            self._own[key] = jpeg

    def get(self, key: str) -> bytes | None:
        if self._redis:
            with suppress(RedisError):
                return self._redis.get(KEY_PREFIX + key)  # type: ignore[return-value]
        with self._lock:
            return self._own.get(key)
