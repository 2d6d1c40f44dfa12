"""What a server does on its own, outside any request."""

import atexit
import logging
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from threading import Thread

from claimlight.channels.courier import Courier
from claimlight.channels.deliveries import tidy_deliveries
from claimlight.desk.editing import Desk
from claimlight.errors import ClaimlightError
from claimlight.library.sources.syncing import sync_what_is_due
from claimlight.server.admission import WORKING
from claimlight.settings import Settings

# In seconds.
SOON, AFTER_A_FAILURE, SELDOM, DAILY = 1, 10, 60, 24 * 60 * 60

log = logging.getLogger(__name__)


def start_chores(desk: Desk, couriers: Sequence[Courier], settings: Settings) -> None:
    atexit.register(desk.counts.flush)
    _repeat(desk.counts.flush)
    _repeat(partial(sync_what_is_due, desk.sources, timedelta(minutes=settings.sync_minutes)))
    _repeat(desk.followers.tidy, SELDOM)
    _repeat(partial(tidy_deliveries, desk.library.database), SELDOM)
    for courier in couriers:
        _repeat(courier.queue_answers)
        # It returns only if the app calls a webhook instead.
        _repeat(courier.poll, DAILY)
        # As many as one client may have working.
        for _ in range(WORKING // 2):
            _repeat(courier.work, wait=courier.has_work.wait)


def _repeat(
    chore: Callable[[], object], seconds: float = SOON, wait: Callable[[float], object] = time.sleep
) -> None:
    def repeat() -> None:
        while True:
            try:
                chore()
                wait(seconds)
            # Whatever the cause, the next round may succeed.
            except Exception as error:
                is_expected = isinstance(error, ClaimlightError)
                log.error(
                    "A chore failed: %s", error if is_expected else "", exc_info=not is_expected
                )
                time.sleep(max(getattr(error, "seconds", 0), AFTER_A_FAILURE))

    Thread(target=repeat, daemon=True).start()
