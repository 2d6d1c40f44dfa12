"""Conversation ids that only this site can issue."""

import secrets

from itsdangerous import Signer
from redis import Redis, RedisError

from claimlight.errors import ClaimlightError, InputError, NotFoundError
from claimlight.settings import REDIS_SECONDS

KEY_NAME = "claimlight:conversation-key"


class Conversations:
    """Issue and verify conversation ids.

    They are signed, so none needs storing. The key lives where the conversations do: in this
    process, or in the Redis that all copies share.
    """

    def __init__(self, redis_url: str | None = None) -> None:
        self._own_key = secrets.token_bytes(32)
        self._redis = connect_to_redis(redis_url)
        self._signer()

    def start(self) -> str:
        return self._signer().sign(secrets.token_urlsafe(16)).decode()

    def resume(self, conversation: str) -> str:
        if not (conversation.isascii() and self._signer().validate(conversation)):
            raise NotFoundError("unknown conversation; leave it out to start a new one")
        return conversation

    def _signer(self) -> Signer:
        """Make a signer. Redis is asked each time, so copies still agree after it is emptied."""
        if not self._redis:
            return Signer(self._own_key)
        try:
            steps = self._redis.pipeline()
            steps.set(KEY_NAME, self._own_key, nx=True)
            steps.get(KEY_NAME)
            return Signer(steps.execute()[1])
        except RedisError as error:
            raise ClaimlightError(f"cannot use Redis ({type(error).__name__})") from error


def connect_to_redis(url: str | None) -> Redis | None:
    timeouts = {"socket_timeout": REDIS_SECONDS, "socket_connect_timeout": REDIS_SECONDS}
    try:
        return Redis.from_url(url, **timeouts) if url else None
    except ValueError as error:
        raise InputError("CLAIMLIGHT_REDIS_URL is not a valid URL") from error
