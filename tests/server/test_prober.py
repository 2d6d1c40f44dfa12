"""A server's probes: bounded in number, and always answered."""

import time
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from functools import partial
from threading import Event
from types import SimpleNamespace

import pytest
from claimlight.actions.checking import ProbeVerdict
from claimlight.actions.turn import Turn

from claimlight import ClaimlightError
from claimlight.chat.bot import ANSWER_SECONDS
from claimlight.errors import BusyError
from claimlight.languages.phrases import phrases
from claimlight.probe.limits import Limits
from claimlight.probe.search import SECONDS_TO_CONFIRM
from claimlight.probe.verdict import Aim
from claimlight.server import prober
from claimlight.server.admission import Lane


class StuckChecker:
    def __init__(self):
        self.released = Event()

    def probe(self, text, **options):
        self.released.wait(30)
        return text


def probed_in_chat(checker, text, language):
    turn = Turn("conversation", "probe", language, [], "", "secret", "ticket")
    return ProbeVerdict(prober.Prober(checker)).reply(turn.remember(text), turn)


def test_the_longest_probe_ends_before_the_gateway_gives_up():
    assert prober.SECONDS_TO_START + Limits.seconds + SECONDS_TO_CONFIRM < ANSWER_SECONDS


def test_probes_past_the_queue_are_refused_and_the_rest_are_answered():
    checker = StuckChecker()
    probe = prober.Prober(checker).probe
    with ThreadPoolExecutor(10) as pool:
        probes = [pool.submit(probe, "text") for _ in range(prober.WAITING + 2)]
        refused = next(as_completed(probes))
        checker.released.set()
    assert isinstance(refused.exception(), BusyError)
    assert {one.result() for one in probes if one is not refused} == {"text"}


def test_one_client_leaves_a_place_for_anothers_probe():
    checker = StuckChecker()
    action = ProbeVerdict(prober.Prober(checker))
    turn = Turn("conversation", "probe", "en", [], "", "secret", "ticket", client="greedy")
    with ThreadPoolExecutor(10) as pool:
        own = [pool.submit(action.prober.probe, "text", client="greedy") for _ in range(4)]
        assert isinstance(next(as_completed(own, timeout=10)).exception(), BusyError)
        assert action.reply(turn.remember("text"), turn).text == phrases("en")["probe_busy"]
        other = pool.submit(action.prober.probe, "other", client="other")
        assert not wait([other], timeout=0.2).done
        checker.released.set()
    assert other.result() == "other"


def test_a_reader_is_told_while_the_generator_is_still_loading(monkeypatch):
    monkeypatch.setattr(prober, "SECONDS_TO_START", 0.01)
    checker = StuckChecker()
    reply = probed_in_chat(checker, "text", "zh")
    checker.released.set()
    assert reply.text == phrases("zh")["probe_loading"]


def test_a_failed_download_is_tried_again():
    class Flaky:
        failures = 1

        def probe(self, text, **options):
            self.failures -= 1
            if self.failures == 0:
                raise ClaimlightError("no network")
            return text

    probe = prober.Prober(Flaky()).probe
    with pytest.raises(ClaimlightError, match="no network"):
        probe("text")
    assert probe("text") == "text"


def test_requests_of_one_conversation_hold_one_turn_between_them():
    lane, working, released = Lane(2, 5, 30), Event(), Event()

    def work():
        with lane.turn(conversation="one"):
            working.set()
            released.wait(30)

    with ThreadPoolExecutor(4) as pool:
        waiting = [pool.submit(work) for _ in range(4)]
        working.wait(30)
        with lane.turn():
            assert not any(one.done() for one in waiting)
        released.set()


def test_a_reader_gets_a_reply_from_a_victim_that_sleeps(checker, monkeypatch):
    score = Aim.__call__
    monkeypatch.setattr(Aim, "__call__", lambda *given: time.sleep(0.6) or score(*given))
    hurried = SimpleNamespace(probe=partial(checker.probe, seconds=0.5))
    reply = probed_in_chat(hurried, "Big doses harm children", "en")
    assert (reply.probe.limit, "ran out of time" in reply.text) == ("deadline", True)
