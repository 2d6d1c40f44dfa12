import copy
import json
import runpy
import traceback
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from claimlight.channels.channel import ForgedError, Incoming, RefusedError, TryLaterError
from claimlight.channels.telegram import Telegram
from claimlight.chat.replies import check_reply
from claimlight.chat.reply_types import Button, Picture, TextReply
from claimlight.errors import InputError, PictureTooLargeError
from claimlight.pictures.opening import LARGEST_BYTES
from claimlight.results import Check, Claim, Evidence, Segment, Sign
from claimlight.settings import Settings

stand_in = runpy.run_path(str(Path(__file__).with_name("telegram_stand_in.py")))
BOT, TOKEN, SECRET = stand_in["BOT"], stand_in["TOKEN"], stand_in["SECRET"]
SOURCE = "https://facts.example/@desk/garlic#rating"
READER = Incoming(id="1", chat="7", sender="7")
HELLO = TextReply(text="Hello", locale="en")
FILE = {"file_id": "f", "file_unique_id": "f"}


@pytest.fixture
def app():
    with stand_in["StandIn"]() as app:
        app.longest_poll = 0
        yield app
    assert app.violations == []


@pytest.fixture
def telegram(app):
    return channel(app.environment)


def channel(environment, **more):
    values = {name.removeprefix("CLAIMLIGHT_").lower(): one for name, one in environment.items()}
    return Telegram.configured(Settings(**values | more))


def checked(*pieces, buttons=(), claim="Garlic cures flu"):
    """A false claim's reply, with every second piece marked."""
    text = "".join(pieces)
    evidence = Evidence(claim, "false", "agrees", "It does not.", "Facts", SOURCE, None, "", "", 1)
    claims = (Claim(0, len(text), "fake", "fact_check", 0.9, (evidence,)),)
    segments = tuple(Segment(piece, at % 2) for at, piece in enumerate(pieces))
    signs = (Sign(0, len(text), "miracle"),)
    check = Check(text, "en", "fake", "fact_check", 0.9, segments, claims, signs=signs)
    return check_reply(check, "en", *buttons)


def pictured(width, height):
    Image.new("L", (width, height)).save(file := BytesIO(), "JPEG")
    picture = Picture("/pictures/1", "Garlic cures flu", width, height)
    return replace(checked("Garlic ", "cures"), picture=picture), file.getvalue()


def answer(telegram, *replies, to=READER, picture=None):
    for message in json.loads(json.dumps(telegram.compose(replies, to))):
        telegram.send(message, picture if "picture_url" in message else None)


def test_without_a_token_there_is_no_channel():
    assert channel({}) is None


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"telegram_webhook_secret": "s"}, "TELEGRAM_TOKEN"),
        ({"telegram_token": f"bot{TOKEN}"}, "TELEGRAM_TOKEN"),
        ({"telegram_token": TOKEN, "telegram_webhook_secret": "a+b="}, "WEBHOOK_SECRET"),
    ],
)
def test_a_bad_setting_is_named(app, values, named):
    with pytest.raises(InputError, match=named):
        channel({}, telegram_api_url=app.environment["CLAIMLIGHT_TELEGRAM_API_URL"], **values)


@pytest.mark.parametrize("secret", [None, "", "wrong", SECRET[:-1], "é"])
def test_a_request_without_the_secret_is_refused(app, telegram, secret):
    headers = {} if secret is None else {"X-Telegram-Bot-Api-Secret-Token": secret}
    for either in (telegram, channel(app.polling_environment)):
        with pytest.raises(ForgedError):
            either.receive(headers, app.delivery(7, "hi")[1])
    assert app.calls == []


def test_a_bot_that_polls_takes_no_webhook(app):
    with pytest.raises(ForgedError):
        channel(app.polling_environment).receive(*app.delivery(7, "hi"))


def test_a_repeated_delivery_reads_the_same(app, telegram):
    delivery = app.delivery(7, "Garlic cures flu")
    [first], [other] = telegram.receive(*delivery), telegram.receive(*app.delivery(7, "Again"))
    assert telegram.receive(*delivery) == [first]
    assert (first.chat, first.sender, first.text) == ("7", "7", "Garlic cures flu")
    assert first.is_addressed and not first.is_in_a_group and first.id != other.id


@pytest.mark.parametrize(
    ("typed", "tag", "text", "language"),
    [
        ("/start", "en-GB", "hello", "en"),
        ("/start poster", "zh-hans", "你好", "zh"),
        ("/start", "zh-TW", "你好", "zh-Hant"),
        ("/help", "de", "help", None),
        ("/check", "zh-Hans-HK", "help", "zh"),
        ("/check Garlic cures flu", "", "Garlic cures flu", None),
        ("/restart now", "", "/restart now", None),
        ("Type /start to win", "", "Type /start to win", None),
    ],
)
def test_commands_become_words(app, telegram, typed, tag, text, language):
    update = app.update(7, typed)
    update["message"]["from"]["language_code"] = tag
    [one] = telegram.receive(*app.signed(update))
    assert (one.text, one.language) == (text, language)


@pytest.mark.parametrize(
    ("fields", "text", "picture"),
    [
        ({"document": FILE | {"mime_type": "image/heic"}}, "", "f"),
        ({"document": FILE | {"mime_type": "application/pdf"}, "caption": "Read"}, "Read", ""),
        ({"voice": FILE | {"duration": 3}}, "", ""),
        ({"rich_message": {"blocks": []}}, "", ""),
    ],
)
def test_other_things_that_people_send(app, telegram, fields, text, picture):
    [one] = telegram.receive(*app.delivery(7, **fields))
    assert (one.text, one.picture, one.button) == (text, picture, "")


def test_notices_edits_and_bots_give_nothing(app, telegram):
    for update in (
        app.update(-9, group=True, new_chat_members=[BOT]),
        {"update_id": 5, "edited_message": app.update(7, "hi")["message"]},
        app.update(-9, "hi", group=True, **{"from": BOT}),
    ):
        assert telegram.receive(*app.signed(update)) == []


def test_an_anonymous_administrator_is_heard(app, telegram):
    fields = {"from": BOT | {"id": 1}, "sender_chat": {"id": -9, "type": "supergroup"}}
    [one] = telegram.receive(*app.delivery(-9, "hi", group=True, **fields))
    assert one.sender == "-9"


def spoilt(value):
    """Every copy of some JSON with one part of it missing, or of another type."""
    yield from (None, "x", "\ud83d", -1, 10**17, 10**30, 1.5, [], [1], {}, {"x": 1})
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            del (without := copy.copy(value))[key]
            yield without
            for part in spoilt(value[key]):
                (changed := copy.copy(value))[key] = part
                yield changed


def test_a_signed_but_odd_payload_never_raises(app, telegram):
    earlier = app.update(-9, "Garlic", group=True)["message"]
    asking = app.update(-9, "😀", b"x", group=True, mention=True, reply_to_message=earlier)
    for update in (*spoilt(asking), *spoilt(app.update(7, button="why:1"))):
        for one in telegram.receive(*app.signed(update)):
            assert {type(part) for part in (one.text, one.picture, one.button)} == {str}
            assert telegram.compose([HELLO], one)
    for body in (b"", b"\xff", b"[" * 100_000):
        assert telegram.receive(app.signed({})[0], body) == []


@pytest.mark.parametrize(
    ("typed", "text", "is_addressed"),
    [
        ("Lunch?", "Lunch?", False),
        ("😀😀 true? @deskcheckbot", "😀😀 true?", True),
        ("@DeskCheckBot2 hi", "@DeskCheckBot2 hi", False),
        ("/check@DeskCheckBot Garlic @ada", "Garlic @ada", True),
        ("/help@OtherBot", "/help@OtherBot", False),
        ("/ban", "/ban", False),
        ("@DeskCheckBot", "help", True),
    ],
)
def test_who_is_addressed_in_a_group(app, telegram, typed, text, is_addressed):
    [one] = telegram.receive(*app.delivery(-9, typed, group=True))
    assert (one.text, one.is_addressed, one.is_in_a_group) == (text, is_addressed, True)


def test_a_forward_addresses_nobody(app, telegram):
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Bo"}
    [one] = telegram.receive(*app.delivery(-9, "/start now", group=True, forward_origin=origin))
    assert (one.text, one.is_addressed) == ("/start now", False)


def test_asking_in_a_reply_is_about_the_earlier_message(app, telegram):
    def replying(text, earlier):
        return telegram.receive(*app.delivery(-9, text, group=True, reply_to_message=earlier))[0]

    rumour = app.update(-9, "Garlic cures flu", b"garlic", group=True)["message"]
    for text in ("@DeskCheckBot is this true?", "/check"):
        one = replying(text, rumour)
        assert (one.text, telegram.download(one.picture)) == ("Garlic cures flu", b"garlic")
    one = replying("Really?", rumour)
    assert (one.text, one.picture, one.is_addressed) == ("Really?", "", False)
    for text in ("why?", "@DeskCheckBot why?"):
        one = replying(text, rumour | {"from": BOT})
        assert (one.text, one.picture, one.is_addressed) == ("why?", "", True)
    topic = app.update(-9, forum_topic_created={"name": "News", "icon_color": 1})["message"]
    assert replying("@DeskCheckBot Salt cures flu", topic).text == "Salt cures flu"


def test_its_name_is_asked_once_and_else_learnt_from_an_answer(app, telegram):
    def is_addressed():
        return telegram.receive(*app.delivery(-9, "hi", group=True, mention=True))[0].is_addressed

    app.fail_next(502, method="getMe")
    assert not is_addressed() and not is_addressed()
    answer(telegram, HELLO)
    assert is_addressed()
    assert app.calls == ["getMe", "sendMessage"]


@pytest.mark.parametrize("size", [LARGEST_BYTES + 1, 21 * 2**20])
def test_too_large_a_picture_is_refused(app, telegram, size):
    [one] = telegram.receive(*app.delivery(7, picture=bytes(size)))
    with pytest.raises(PictureTooLargeError, match="12 MB"):
        telegram.download(one.picture)


def test_polling_confirms_only_what_was_resumed_after(app):
    telegram = channel(app.polling_environment)
    app.queue(-9, "one", group=True, mention=True)
    assert [one.text for one in next(telegram.poll())] == ["one"]
    polling = telegram.poll()
    assert [one.text for one in next(polling)] == ["one"]
    app.queue(7, "two")
    app.fail_next(502, method="getUpdates")
    with pytest.raises(TryLaterError):
        next(polling)
    polling = telegram.poll()
    assert [[one.text for one in next(polling)] for _ in range(3)] == [["two"], [], []]


@pytest.mark.parametrize(("status", "cause"), [(409, "webhook"), (401, "TOKEN"), (429, "429")])
def test_every_failure_to_poll_is_tried_later(app, status, cause):
    app.fail_next(status, method="getUpdates")
    with pytest.raises(TryLaterError, match=cause):
        next(channel(app.polling_environment).poll())


def test_a_webhook_is_registered_if_there_is_a_public_address(app, telegram):
    assert list(telegram.poll()) == [] and app.webhook["url"] == ""
    assert list(channel(app.environment, public_url="https://desk.example/").poll()) == []
    assert app.webhook["url"] == "https://desk.example/channels/telegram"
    assert app.webhook_secret == SECRET
    with pytest.raises(TryLaterError, match="HTTPS"):
        list(channel(app.environment, public_url="http://desk.example").poll())
    assert app.violations.pop().startswith("setWebhook")


def test_a_check_has_its_verdict_marks_source_and_buttons(app, telegram):
    buttons = [Button(f"{n}. " + "长" * 200, f"choose:{n}".ljust(45, "0")) for n in range(9)]
    reply = checked("😀 *Garlic* ", "cures", " flu ", "今天", buttons=buttons)
    answer(telegram, reply)
    [sent] = app.received(7)
    assert sent.styled("bold") == [reply.headline, "cures", "今天"]
    assert sent.styled("underline") == ["cures", "今天"]
    assert sent.styled("blockquote") == ["😀 *Garlic* cures flu 今天"]
    assert reply.signs[0].name in sent.text and sent.clickable == [SOURCE]
    assert sent.buttons == [button.payload for button in buttons]


def test_a_long_reply_is_split_with_its_buttons_last(app, telegram):
    answer(telegram, TextReply(text="😀" * 3000, locale="en", buttons=(Button("Why?", "why:1"),)))
    assert [(len(one.text), one.buttons) for one in app.received(7)] == [
        (2048, []),
        (952, ["why:1"]),
    ]


def test_very_many_marks_all_stay_bold(app, telegram):
    answer(telegram, checked(*["a ", "b"] * 90))
    assert app.received(7)[0].styled("bold")[1:] == ["b"] * 90


TRICKS = ["@", "ada_b", "/", "start", "#", "$", "USD", ".", "com", "例子", "рф", "tg://", "<b>"]
words = st.lists(st.sampled_from([*TRICKS, " ", "\n", "😀"]) | st.text(max_size=3), max_size=8)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(pieces=st.lists(words.map("".join), min_size=1, max_size=6), times=st.integers(1, 150))
def test_any_text_is_within_the_limits_and_only_the_source_is_clickable(
    app, telegram, pieces, times
):
    text, before = "".join(pieces), len(app.received(7))
    reply = checked(*pieces * times, claim=text, buttons=[Button(f"1. {text}", "choose:1")])
    answer(telegram, reply, TextReply(text=text * times, locale="en"))
    sent = app.received(7)[before:]
    assert [link for one in sent for link in one.clickable] == [SOURCE]
    assert all(one.fields["link_preview_options"] == {"is_disabled": True} for one in sent)


@pytest.mark.parametrize(
    ("size", "method"),
    [((1290, 2796), "sendPhoto"), ((700, 6000), "sendDocument"), ((900, 40), "sendDocument")],
)
def test_a_marked_picture_comes_before_the_verdict(app, telegram, size, method):
    reply, jpeg = pictured(*size)
    answer(telegram, reply, picture=jpeg)
    picture, verdict = app.received(7)
    assert (picture.method, picture.picture) == (method, jpeg)
    assert verdict.text.startswith(reply.headline)


def test_the_verdict_is_sent_though_its_picture_has_expired(app, telegram):
    answer(telegram, pictured(400, 400)[0])
    assert [one.method for one in app.received(7)] == ["sendMessage"]


def test_an_answer_replies_to_the_message_in_its_topic(app, telegram):
    for chat, more in ((-8, {}), (-9, {"is_topic_message": True})):
        update = app.update(chat, "hi", group=True, message_thread_id=3, **more)
        answer(telegram, HELLO, HELLO, to=telegram.receive(*app.signed(update))[0])
        first, second = (one.fields for one in app.received(chat))
        assert first["reply_parameters"]["message_id"] == update["message"]["message_id"]
        assert "reply_parameters" not in second
        assert second.get("message_thread_id") == (3 if more else None)


def test_a_press_is_acknowledged_even_with_no_reply(app, telegram):
    update = app.update(-9, button="why:1", group=True)
    [press] = telegram.receive(*app.signed(update))
    assert (press.button, press.text, press.is_addressed) == ("why:1", "", True)
    answer(telegram, to=press)
    assert app.answered_presses == [update["callback_query"]["id"]]
    answer(telegram, HELLO, to=press)
    assert [one.text for one in app.received(-9)] == ["Hello"]
    assert telegram.compose([], telegram.receive(*app.delivery(7, "hi"))[0]) == []


@pytest.mark.parametrize(
    ("status", "error", "seconds", "arrived"),
    [
        (429, TryLaterError, 17, 0),
        (502, TryLaterError, 0, 0),
        (403, RefusedError, None, 0),
        (0, RefusedError, None, 1),
    ],
)
def test_a_failure_to_send_is_classified(app, telegram, status, error, seconds, arrived):
    app.retry_after = 17
    app.fail_next(status)
    with pytest.raises(error) as raised:
        answer(telegram, HELLO)
    assert getattr(raised.value, "seconds", None) == seconds
    assert (app.calls, len(app.received(7))) == (["sendMessage"], arrived)


def test_a_refused_connection_is_tried_later_and_shows_no_token():
    with stand_in["StandIn"]() as app:
        telegram = channel(app.environment)
    with pytest.raises(TryLaterError) as raised:
        answer(telegram, HELLO)
    assert TOKEN not in "".join(traceback.format_exception(raised.value))


def test_diagnosis_names_each_fault(app):
    def faults(environment, **more):
        return " ".join(says for good, says in channel(environment, **more).diagnose() if not good)

    assert faults(app.polling_environment) == ""
    assert "TELEGRAM_TOKEN" in faults(app.environment, telegram_token="1:wrong")
    assert "PUBLIC_URL" in faults(app.environment)
    app.webhook["url"] = "https://desk.example/channels/telegram"
    assert faults(app.environment, public_url="https://desk.example") == ""
    assert "is not https://new.example" in faults(app.environment, public_url="https://new.example")
    assert "deleteWebhook" in faults(app.polling_environment)
    app.webhook |= {"pending_update_count": 3, "last_error_message": "Connection timed out"}
    assert "timed out" in faults(app.environment)
