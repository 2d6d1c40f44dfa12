"""Probes for a server: one at a time, so that checks go on, and each with an answer in time."""

import time
from concurrent.futures import Future, wait
from threading import Thread

from claimlight.checker import WARM_UP, Checker
from claimlight.errors import BusyError
from claimlight.probe.limits import Limits
from claimlight.results import Probe, Target
from claimlight.server.admission import Lane

LARGEST_BUDGET = 2000
WAITING = 3
SECONDS_FOR_A_TURN = 20
# For the turn and the generator's loading together. With the probe's own deadline, this stays
# under the time that the web server waits for Rasa.
SECONDS_TO_START = 80


class StillLoadingError(BusyError):
    pass


class Prober:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._lane = Lane(1, WAITING, SECONDS_FOR_A_TURN)
        self._loading: Future[Probe] | None = None

    def probe(
        self, text: str, budget: int = Limits.budget, target: Target = "verdict", client: str = ""
    ) -> Probe:
        start_by = time.monotonic() + SECONDS_TO_START
        with self._lane.turn(client):
            self._wait_for_the_generator(start_by - time.monotonic())
            return self._checker.probe(text, budget=budget, target=target)

    def _wait_for_the_generator(self, seconds: float) -> None:
        """Wait for the generator. It loads in the background, as a download may take minutes."""
        if not self._loading or (self._loading.done() and self._loading.exception()):
            self._loading = Future()
            Thread(target=self._load, args=[self._loading], daemon=True).start()
        if not wait([self._loading], seconds).done:
            raise StillLoadingError("the paraphrase model is still loading; try again in a minute")
        self._loading.result()

    def _load(self, loading: Future[Probe]) -> None:
        try:
            loading.set_result(self._checker.probe(WARM_UP, budget=3))
        except Exception as error:
            loading.set_exception(error)
