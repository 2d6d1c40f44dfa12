"""End work that takes too long. A thread cannot be killed, so the work looks at the clock."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from claimlight.errors import TooSlowError

_deadline = ContextVar("deadline", default=math.inf)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def stop_if_late() -> None:
    if time.monotonic() >= _deadline.get():
        raise TooSlowError("the check took too long; send a shorter part, or try again later")
