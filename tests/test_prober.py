"""A server's probes: bounded in number, and always answered."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import pytest
from claimlight.actions.actions import ProbeVerdict

from claimlight import ClaimlightError
from claimlight.chat.replies import phrases
from claimlight.errors import BusyError
from claimlight.gateway.rasa_client import ANSWER_SECONDS
from claimlight.probe.limits import Limits
from claimlight.probe.search import SECONDS_TO_CONFIRM
from claimlight.serving import prober


class StuckChecker:
    def __init__(self):
        self.released = Event()

    def probe(self, text, budget):
        self.released.wait(30)
        return text


def test_the_longest_probe_ends_before_the_gateway_gives_up():
    waiting = prober.SECONDS_FOR_A_TURN + prober.SECONDS_FOR_LOADING
    assert waiting + Limits.seconds + SECONDS_TO_CONFIRM < ANSWER_SECONDS


def test_probes_past_the_queue_are_refused_and_the_rest_are_answered():
    checker = StuckChecker()
    probe = prober.Prober(checker).probe
    with ThreadPoolExecutor(10) as pool:
        probes = [pool.submit(probe, "text") for _ in range(prober.WAITING + 2)]
        refused = next(as_completed(probes))
        checker.released.set()
    assert isinstance(refused.exception(), BusyError)
    assert {one.result() for one in probes if one is not refused} == {"text"}


def test_a_reader_is_told_while_the_generator_is_still_loading(monkeypatch):
    monkeypatch.setattr(prober, "SECONDS_FOR_LOADING", 0.01)
    checker = StuckChecker()
    reply = ProbeVerdict(prober.Prober(checker)).reply("text", "zh")
    checker.released.set()
    assert reply["text"] == phrases("zh")["probe_loading"]


def test_a_failed_download_is_tried_again():
    class Flaky:
        failures = 1

        def probe(self, text, budget):
            self.failures -= 1
            if self.failures == 0:
                raise ClaimlightError("no network")
            return text

    probe = prober.Prober(Flaky()).probe
    with pytest.raises(ClaimlightError, match="no network"):
        probe("text")
    assert probe("text") == "text"
