"""Telegram, WhatsApp and LINE through the real stack, against local stand-ins."""

import os
import random
import re
import runpy
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

import psutil
import pytest
import requests
from PIL import Image

from claimlight.desk.editing import Desk
from claimlight.desk.fact_check_form import written
from claimlight.parts import Parts

NAMES = "telegram", "whatsapp", "line"
MYTH = "Garlic cures COVID"
DELIVERIES = int(os.environ.get("CLAIMLIGHT_TEST_DELIVERIES", 30))
PHONE = 447700900000


class App:
    """A stand-in, and the stack to which it delivers."""

    def __init__(self, name, stand_in, stack):
        self.name, self.stand_in, self.url = name, stand_in, f"{stack.address}/channels/{name}"

    def deliver(self, delivery):
        headers, body = delivery
        return requests.post(self.url, data=body, headers=headers, timeout=30).status_code

    def wait_for(self, chat, holds, since=0, seconds=90):
        deadline = time.monotonic() + seconds
        while not any(map(holds, self.stand_in.received(chat)[since:])):
            assert time.monotonic() < deadline, self.stand_in.received(chat)
            time.sleep(0.05)
        return self.stand_in.received(chat)[since:]

    def say(self, chat, expected, *what, **options):
        """Deliver a message, and return what has been sent once that holds the expected words."""
        since = len(self.stand_in.received(chat))
        assert self.deliver(self.stand_in.delivery(chat, *what, **options)) == 200
        return self.wait_for(
            chat, lambda one: expected in " ".join([one.text, *one.buttons]), since
        )

    def press(self, chat, kind, expected):
        offered = [one for sent in self.stand_in.received(chat) for one in sent.buttons]
        return self.say(chat, expected, button=[one for one in offered if one.startswith(kind)][-1])


@pytest.fixture(scope="module")
def world(start_stack, tmp_path_factory):
    folder, database = (
        Path(__file__).parents[1] / "channels",
        tmp_path_factory.mktemp("apps") / "db",
    )
    with ExitStack() as running:
        stand_ins = {
            name: running.enter_context(
                runpy.run_path(str(folder / f"{name}_stand_in.py"))["StandIn"]()
            )
            for name in NAMES
        }
        settings = {
            name: value for one in stand_ins.values() for name, value in one.environment.items()
        }
        settings["CLAIMLIGHT_DATABASE_URL"] = url = f"sqlite:///{database}"
        stack = running.enter_context(
            start_stack(CLAIMLIGHT_PUBLIC_URL="https://desk.example", **settings)
        )
        apps = {name: App(name, one, stack) for name, one in stand_ins.items()}
        yield stack, apps, Desk(Parts(library_url=url)), database
        assert [one.violations for one in stand_ins.values()] == [[], [], []]


@pytest.fixture(params=NAMES)
def app(request, world):
    return world[1][request.param]


def test_a_forward_gets_its_verdict_source_and_working_buttons(app):
    sent = app.say(PHONE + 1, "share:", MYTH)
    assert all(one in " ".join(part.text for part in sent) for one in ("is false", "Garlic"))
    (*_, shared) = app.press(PHONE + 1, "share:", "https://desk.example/shared/")
    assert str(PHONE + 1) not in shared.text


def test_a_forged_delivery_is_refused(app):
    _, body = app.stand_in.delivery(PHONE + 2, MYTH)
    assert app.deliver(({"Content-Type": "application/json"}, body)) == 403


def test_a_picture_is_shared_only_if_its_reader_says_so(app, world, picture_of):
    app.say(PHONE + 9, "share:", picture=picture_of(MYTH))
    (*_, asked) = app.press(PHONE + 9, "share:", "share_text:")
    assert "/shared/" not in asked.text
    for kind, status in {"share_picture:": 200, "share_text:": 404}.items():
        said = " ".join(one.text for one in app.press(PHONE + 9, kind, "/shared/"))
        picture = re.search(r"/shared/[\w-]+", said)[0] + ".jpg"
        assert requests.get(world[0].address + picture, timeout=30).status_code == status


def test_a_screenshot_comes_back_marked(app, world, picture_of):
    sent = app.say(PHONE + 3, "share:", picture=picture_of(MYTH))
    (picture,) = [one.picture for one in sent if one.picture]
    if isinstance(picture, str):
        picture = requests.get(
            picture.replace("https://desk.example", world[0].address), timeout=30
        ).content
    colours = Image.open(BytesIO(picture)).convert("HSV").getchannel("S")
    assert (colours.getextrema()[1] > 40, "is false" in " ".join(one.text for one in sent)) == (
        True,
        True,
    )


def test_a_group_is_told_once_and_is_otherwise_left_in_peace(app):
    for text in ("Dinner at six?", MYTH, f"{MYTH}!", "Lol"):
        assert app.deliver(app.stand_in.delivery(PHONE + 4, text, group=True)) == 200
    app.say(PHONE + 4, "Paste a message", "help", group=True, mention=True)
    told = [one.text for one in app.stand_in.received(PHONE + 4)]
    assert (sum("is false" in one for one in told), any("Dinner" in one for one in told)) == (
        1,
        False,
    )


def test_the_editors_answer_comes_back_unless_the_reader_opts_out(app, world):
    _, _, desk, database = world
    link = f"https://video.example/{app.name}"
    for chat in (PHONE + 5, PHONE + 6):
        app.say(chat, "ask:", link)
        app.press(chat, "ask:", "unfollow:")
    app.say(PHONE + 5, "Not yet", "any answer yet?")
    app.say(PHONE + 6, "won't tell you", "STOP")
    (report,) = desk.reports.queue(link).items
    fields = {
        "claim": f"A video shows {app.name} closing",
        "rating": "false",
        "explanation": "It is old.",
    }
    with desk.library.act("Answered"):
        desk.reports.resolve([report.id], fact_check_id=desk.library.save(written(fields)))
    app.wait_for(PHONE + 5, lambda one: "It is old." in one.text)
    for chat, told in ((PHONE + 5, 1), (PHONE + 6, 0)):
        app.say(chat, "Nothing of yours", "any answer yet?")
        assert sum("It is old." in one.text for one in app.stand_in.received(chat)) == told
    assert str(PHONE)[:-2].encode() not in database.read_bytes()


def test_a_photo_is_not_judged_but_can_go_to_an_editor(world, picture_of):
    _, apps, desk, _ = world
    app, photo = apps["telegram"], picture_of("")
    app.say(PHONE + 7, "don't judge", picture=photo)
    app.press(PHONE + 7, "ask:", "unfollow:")
    (report,) = [one for one in desk.reports.queue().items if one.is_a_photo]
    assert Image.open(BytesIO(desk.reports.picture(report.id))).format == "JPEG"
    entry = written(
        {"claim": "The harbour has frozen", "rating": "false", "explanation": "It is edited."}
    )
    desk.reports.resolve([report.id], fact_check_id=desk.library.save(entry))
    app.wait_for(PHONE + 7, lambda one: "It is edited." in one.text)
    app.say(PHONE + 8, "this same picture", picture=photo)


def test_repeats_busy_apps_and_a_restart_of_rasa_leave_each_answered_once(world):
    stack, apps, *_ = world
    rng, chats = (
        random.Random(1),
        {PHONE + 100 + at: apps[NAMES[at % 3]] for at in range(DELIVERIES)},
    )
    deliveries = [
        (app, app.stand_in.delivery(chat, f"{MYTH}. Greetings from flat {chat}"))
        for chat, app in chats.items()
    ]
    deliveries += rng.sample(deliveries, DELIVERIES // 2)
    rng.shuffle(deliveries)
    for app in apps.values():
        app.stand_in.fail_next(429, DELIVERIES // 10)
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda one: one[0].deliver(one[1]), deliveries[:DELIVERIES]))
        first = deliveries[0][0]
        while not any(first.stand_in.received(chat) for chat in chats):
            time.sleep(0.05)
        stack.rasa().kill()
        statuses += pool.map(lambda one: one[0].deliver(one[1]), deliveries[DELIVERIES:])
    assert set(statuses) == {200}
    for chat, app in chats.items():
        app.wait_for(chat, lambda one: one.buttons, seconds=400)
    for chat, app in chats.items():
        sent = app.stand_in.received(chat)
        named = {int(number) for one in sent for number in re.findall(r"\b4477\d{8}", one.text)}
        assert (sum(bool(one.buttons) for one in sent), named) == (1, {chat})
    processes = psutil.Process(stack.process.pid), *stack.children()
    print(f"Memory: {sum(one.memory_info().rss for one in processes) / 2**20:.0f} MB")
