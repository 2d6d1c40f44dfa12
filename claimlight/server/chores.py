"""What a server does on its own, outside any request."""

import atexit
import logging
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from threading import Thread

from claimlight.desk.editing import Desk
from claimlight.library.sources.syncing import sync_what_is_due
from claimlight.settings import Settings

SECONDS_BETWEEN = 1


def start_chores(desk: Desk, settings: Settings) -> None:
    interval = timedelta(minutes=settings.sync_minutes)
    atexit.register(desk.counts.flush)
    for chore in (desk.counts.flush, partial(sync_what_is_due, desk.sources, interval)):
        repeat_in_background(chore)


def repeat_in_background(chore: Callable[[], object]) -> None:
    def repeat() -> None:
        while True:
            try:
                chore()
            # Whatever the cause, the next round may succeed.
            except Exception:
                logging.getLogger(__name__).exception("A chore failed")
                time.sleep(10 * SECONDS_BETWEEN)
            time.sleep(SECONDS_BETWEEN)

    Thread(target=repeat, daemon=True).start()
