"""The queue between an app and the bot, with an app and a Rasa that fail on request."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest

from claimlight import Check, Claim, Evidence, Segment
from claimlight.channels import courier as courier_module
from claimlight.channels import deliveries as deliveries_module
from claimlight.channels.channel import Channel, Incoming, RefusedError, TryLaterError
from claimlight.channels.courier import MESSAGES_PER_MINUTE, Courier
from claimlight.channels.deliveries import tidy_deliveries
from claimlight.channels.layout import Run, in_parts, runs_of
from claimlight.chat.bot import BotUnavailableError
from claimlight.chat.reception import Reception
from claimlight.chat.replies import check_reply
from claimlight.chat.reply_types import TextReply
from claimlight.desk import followers as followers_module
from claimlight.desk.followers import own_ticket
from claimlight.library.entry import FactCheck
from claimlight.parts import Parts
from claimlight.server.services import Services
from claimlight.settings import Settings
from claimlight.storage.queries import utc_now

PHONE = "447700900123"
MYTH = "Garlic cures flu, see evil.example/now"


class App(Channel):
    name, secret, push_window = "app", "a token", timedelta(hours=24)
    configured = receive = diagnose = None

    def __init__(self):
        self.sent, self.failures = [], []

    def download(self, picture):
        return b"no picture"

    def compose(self, replies, to):
        return [{"to": to.chat, "text": reply.text} for reply in replies]

    def send(self, message, picture):
        if failure := self.failures and self.failures.pop(0):
            raise failure
        self.sent.append((message["to"], message["text"]))


def checked(text):
    evidence = Evidence(
        "c", "false", "agrees", "", "", "https://desk.example/1", None, "", "", 1, "sure"
    )
    if not text.startswith("Garlic"):
        return Check(text, "en", "unsure", "classifier", 0.5, (Segment(text, 0),), ())
    claim = Claim(0, len(text), "fake", "fact_check", 0.9, (evidence,))
    return Check(
        text,
        "en",
        "fake",
        "fact_check",
        0.9,
        (Segment(text[:6], 1), Segment(text[6:], 0)),
        (claim,),
    )


class Rasa:
    """Echoes twice, shows a card for a myth, and files a report for the button that asks."""

    def __init__(self, desk):
        self.desk, self.outages, self.heard = desk, 0, []

    def send(self, conversation, message):
        if self.outages:
            self.outages -= 1
            raise BotUnavailableError
        self.heard.append((conversation, message))
        text = message["metadata"].get("text", "asked")
        if message["message"] == "/report":
            report_id = self.desk.reports.add(checked("Is the ferry free?"), "ask", conversation)
            self.desk.followers.follow(own_ticket(conversation), report_id, "en")
        if text.startswith("Garlic"):
            return [check_reply(checked(text), "en")]
        return [TextReply(text=one, locale="en") for one in (text, f"{text} again")]


class World:
    def __init__(self, monkeypatch, **settings):
        self.services, self.app, self._ids = Services(Parts()), App(), count()
        self.desk, self.rasa, self._ahead = (
            self.services.desk,
            Rasa(self.services.desk),
            timedelta(),
        )
        monkeypatch.setattr(self.services.checker, "check", checked)
        for module in (deliveries_module, followers_module):
            monkeypatch.setattr(module, "utc_now", lambda: utc_now() + self._ahead)
        reception = Reception(self.rasa, self.services)
        self.copies = [Courier(self.app, reception, Settings(**settings)) for _ in range(2)]

    def deliver(self, text="", chat=PHONE, **more):
        message = Incoming(id=str(next(self._ids)), chat=chat, sender=chat, text=text, **more)
        for copy in self.copies:
            copy.accept([message])
        return message

    def after(self, seconds=0):
        """Let time pass and both copies work, and return the texts that were sent."""
        self._ahead += timedelta(seconds=seconds)
        before = len(self.app.sent)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(Courier.queue_answers, self.copies))
            list(pool.map(Courier.work, self.copies * 2))
        return [text for _, text in self.app.sent[before:]]

    def ask_and_answer(self, seconds=0):
        self.deliver(button="ask:0123456789abcdef")
        self.after()
        self.after(seconds)
        self.desk.followers.tidy()
        entry = FactCheck("The ferry is free", "false", explanation="It costs money.")
        self.desk.reports.resolve([1], fact_check_id=self.desk.library.save(entry))


@pytest.fixture
def world(library, monkeypatch):
    return World(monkeypatch)


def test_two_copies_answer_each_message_once_in_its_own_chat_and_order(world):
    messages = [world.deliver(f"{chat}{turn}", chat) for turn in range(5) for chat in "abcd"]
    world.after()
    world.copies[0].accept(messages)
    assert world.after() == []
    for chat in "abcd":
        expected = [f"{chat}{turn}{end}" for turn in range(5) for end in ("", " again")]
        assert [text for to, text in world.app.sent if to == chat] == expected


def test_a_busy_app_is_waited_for_and_nothing_is_asked_or_sent_twice(world):
    world.app.failures = [None, TryLaterError("429", 30)]
    world.deliver("one")
    world.deliver("two")
    assert (world.after(), world.after(20)) == (["one"], [])
    assert (world.after(11), len(world.rasa.heard)) == (["one again", "two", "two again"], 2)


def test_an_outage_of_rasa_is_waited_out_and_a_long_one_is_owned_up_to(world, monkeypatch):
    world.rasa.outages = 2
    world.deliver("one")
    assert [world.after(5) for _ in range(3)] == [[], [], ["one", "one again"]]
    monkeypatch.setattr(courier_module, "MOST_ATTEMPTS", 2)
    world.rasa.outages = 9
    world.deliver("two")
    assert [text[:16] for _ in range(4) for text in world.after(5)] == ["I couldn't check"]


def test_a_message_that_a_dead_copy_took_is_answered_by_another(world):
    world.deliver("one")
    assert world.copies[0]._deliveries.take()
    assert (world.after(), world.after(300)) == ([], ["one", "one again"])


def test_a_sender_over_the_limit_is_told_once_and_others_go_on(world):
    world.copies = world.copies[:1]
    for _ in range(MESSAGES_PER_MINUTE + 5):
        world.deliver("one")
    world.deliver("two", "another")
    sent = world.after()
    assert (sent.count("one"), sent.count("two")) == (MESSAGES_PER_MINUTE, 1)
    assert sum("wait a minute" in text for text in sent) == 1


def test_what_cannot_be_read_is_said_so_but_not_in_a_group(world):
    for unreadable in ({}, {"picture": "1"}, {"button": "nonsense"}, {"text": "x" * 40_000}):
        world.deliver(**unreadable)
        world.deliver(**unreadable, chat="group", is_in_a_group=True, is_addressed=False)
    causes = "I can read", "couldn't open", "expired", "too long"
    assert [cause in text for cause, text in zip(causes, world.after(), strict=True)] == [True] * 4


def test_a_group_hears_of_a_rumour_once_unless_it_asks(world):
    overheard = {"is_in_a_group": True, "is_addressed": False}
    world.rasa.outages = 1
    for text in ("Dinner at six?", MYTH, f"{MYTH}!!"):
        world.deliver(text, "family", **overheard)
    assert len(world.after() + world.after(5)) == 1
    world.deliver(MYTH, "family", is_in_a_group=True)
    world.deliver(MYTH, "club", **overheard)
    assert len(world.after()) == 2
    assert "Dinner" not in repr(world.rasa.heard)


def test_the_editors_answer_is_pushed_once(world):
    world.ask_and_answer()
    (told,) = world.after()
    assert all(one in told for one in ("is false", "Is the ferry free?", "It costs money."))
    world.deliver("one")
    assert world.after() == ["one", "one again"]


@pytest.mark.parametrize("hours", [0, 25])
def test_an_answer_that_cannot_be_pushed_comes_with_the_next_reply(world, hours):
    world.ask_and_answer(hours * 3600)
    world.app.failures = [] if hours else [RefusedError("outside the window")]
    assert world.after() == []
    world.deliver("one")
    assert ["costs money" in text for text in world.after()] == [True, False, False]


def test_no_number_or_text_is_ever_in_the_file_or_reaches_rasa(
    empty_library, monkeypatch, tmp_path
):
    world, file = World(monkeypatch), tmp_path / "library.db"
    world.app.failures = [TryLaterError("down")]
    world.deliver("My secret words")
    world.deliver(button="ask:0123456789abcdef")
    for seconds in (0, 5):
        world.after(seconds)
        assert not any(one in file.read_bytes() for one in (PHONE.encode(), b"secret words"))
    assert (len(world.app.sent), PHONE in repr(world.rasa.heard)) == (4, False)


def test_a_message_is_erased_after_a_day_and_forgotten_after_eight(world):
    message = world.deliver("one")
    for days, expected in [(2, []), (7, ["one", "one again"])]:
        world._ahead += timedelta(days)
        tidy_deliveries(world.desk.library.database)
        world.copies[0].accept([replace(message)])
        assert world.after() == expected


def test_only_a_sources_link_can_be_clicked_and_the_marks_are_kept():
    runs = runs_of(check_reply(checked(MYTH), "en"))
    assert [run.text for run in runs if run.style in ("marked", "link")] == [
        "Garlic",
        "https://desk.example/1",
    ]
    assert "evil[.]example" in "".join(run.text for run in runs)


def test_long_text_is_cut_between_lines_and_never_in_a_letter():
    parts = in_parts([Run("ab\ncd\n", "bold"), Run("👩‍👩‍👧" * 2)], 5)
    assert [[run.text for run in part] for part in parts] == [
        ["ab\n"],
        ["cd\n"],
        ["👩‍👩‍👧"],
        ["👩‍👩‍👧"],
    ]
