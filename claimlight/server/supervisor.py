"""Keep Rasa running."""

import logging
import secrets
import subprocess
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import NoReturn

from claimlight.chat.bot import Bot
from claimlight.errors import ClaimlightError
from claimlight.server.rasa import Rasa
from claimlight.web.monitoring import RASA_RESTARTS

START_SECONDS = 300
SECONDS_BETWEEN_LOOKS = 5
SILENCES_BEFORE_RESTART = 3
LONGEST_PAUSE = 60

log = logging.getLogger(__name__)

Start = Callable[[], AbstractContextManager[Rasa]]


def wait_for_an_answer(client: Bot, rasa: Rasa) -> None:
    """Wait until Rasa answers a message, as it starts even with a broken model."""
    deadline = time.monotonic() + START_SECONDS
    while not client.answers(secrets.token_hex(8)):
        if rasa.process.poll() is not None or time.monotonic() > deadline:
            raise ClaimlightError(
                f"Rasa did not start; see {rasa.log}. If its cache is damaged, "
                f"delete {rasa.log.parent} and start again"
            )
        time.sleep(0.3)


def wait_until_it_fails(client: Bot, rasa: Rasa) -> None:
    """Block until Rasa exits or hangs."""
    silences = 0
    while silences < SILENCES_BEFORE_RESTART:
        with suppress(subprocess.TimeoutExpired):
            rasa.process.wait(SECONDS_BETWEEN_LOOKS)
            return
        silences = 0 if client.is_alive() else silences + 1


def keep_restarting(start: Start, client: Bot) -> NoReturn:
    pause = 0
    while True:
        log.warning("Rasa stopped; starting it again", extra={"fields": {"in_seconds": pause}})
        RASA_RESTARTS.inc()
        time.sleep(pause)
        pause = min(2 * pause + 1, LONGEST_PAUSE)
        try:
            with start() as rasa:
                wait_for_an_answer(client, rasa)
                log.warning("Rasa is answering again")
                pause = 0
                wait_until_it_fails(client, rasa)
        except (ClaimlightError, OSError) as error:
            log.error("%s", error)
