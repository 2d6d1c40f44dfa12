"""LINE's channel, against a stand-in."""

import json
import random
import runpy
import socket
from dataclasses import replace
from pathlib import Path

import pytest

from claimlight.channels.channel import ForgedError, RefusedError, TryLaterError
from claimlight.channels.line import Line
from claimlight.chat.replies import check_reply
from claimlight.chat.reply_types import Button, Picture, Share, TextReply
from claimlight.errors import InputError, PictureTooLargeError
from claimlight.pictures.opening import LARGEST_BYTES
from claimlight.results import Check, Claim, Evidence, Segment
from claimlight.settings import Settings

STAND_IN = runpy.run_path(str(Path(__file__).with_name("line_stand_in.py")))
HELLO = TextReply(text="Hello", locale="en")
SOURCE = "https://facts.example/garlic"


@pytest.fixture
def app():
    with STAND_IN["StandIn"]() as app:
        yield app
    assert app.violations == []


@pytest.fixture
def line(app):
    return connected(app)


def connected(app, **changes):
    own = {key.removeprefix("CLAIMLIGHT_").lower(): one for key, one in app.environment.items()}
    return Line.configured(Settings(**own | changes))


def checked(pieces=("Garlic ", "cures", " flu"), url=SOURCE, why="It does not.", buttons=()):
    """A reply to a false message, of which every other piece is marked."""
    text = "".join(pieces)
    evidence = Evidence(text, "false", "agrees", why, "Facts", url, None, "False", "", 1, "sure")
    claim = Claim(0, len(text), "fake", "fact_check", 0.9, (evidence,))
    segments = tuple(Segment(piece, at % 2) for at, piece in enumerate(pieces))
    check = Check(text, "en", "fake", "fact_check", 0.9, segments, (claim,))
    return check_reply(check, "en", *buttons)


def composed(app, line, *replies, chat=1):
    [incoming] = line.receive(*app.delivery(chat, "hi"))
    return json.loads(json.dumps(line.compose(replies, incoming)))


def answered(app, line, *replies, chat=1, picture=None):
    for message in composed(app, line, *replies, chat=chat):
        line.send(message, picture)
    return app.received(chat)


def read(app, line, kind, group=False, **fields):
    event = app.event(1, "message", group, message=app.message(kind, **fields))
    [incoming] = line.receive(*app.signed([event]))
    return incoming


def objects(sent, kind):
    found = STAND_IN["objects_in"]([one.message for one in sent])
    return [one for one in found if one["type"] == kind]


def marked(sent):
    return [span["text"] for span in objects(sent, "span") if "decoration" in span]


def test_both_tokens_are_needed():
    assert Line.configured(Settings()) is None
    with pytest.raises(InputError, match="CLAIMLIGHT_LINE_SECRET"):
        Line.configured(Settings(line_token="a"))
    with pytest.raises(InputError, match="CLAIMLIGHT_LINE_TOKEN has a stray"):
        Line.configured(Settings(line_token="“a”", line_secret="b"))


def test_only_the_signed_bytes_are_accepted(app, line):
    headers, body = app.delivery(1, "你好")
    [incoming] = line.receive({key.title(): one for key, one in headers.items()}, body)
    assert (incoming.text, incoming.id) == ("你好", json.loads(body)["events"][0]["webhookEventId"])
    for forged in [(headers, body + b" "), ({}, body), ({"x-line-signature": "é"}, body)]:
        with pytest.raises(ForgedError):
            line.receive(*forged)


@pytest.mark.parametrize("body", [b"\xff", b"[]", b'{"events": 1}', b'{"events": []}'])
def test_an_odd_body_gives_nothing(app, line, body):
    assert line.receive(*app.signed(body=body)) == []


def test_events_that_need_no_answer_do_not_hide_one_that_does(app, line):
    text = app.message("text", text="hi")
    events = [
        None,
        app.event(1, "message", message={"type": "text", "text": 1}),
        app.event(1, "message", message=text, mode="standby"),
        app.event(1, "message", message=text, source={}),
        app.event(1, "messageEdited", message=text),
        app.event(1, "join", group=True),
        app.event(1, "follow"),
    ]
    assert [one.text for one in line.receive(*app.signed(events))] == ["hello"]


def test_pictures_come_as_images_or_files(app, line):
    [incoming] = line.receive(*app.delivery(1, picture=b"pixels"))
    assert line.download(incoming.picture) == b"pixels"
    assert read(app, line, "file", fileName="IMG_1.HEIC").picture
    with pytest.raises(RefusedError):
        line.download("1")
    app.pictures["2"] = bytes(LARGEST_BYTES + 1)
    with pytest.raises(PictureTooLargeError):
        line.download("2")


def test_what_cannot_be_read_comes_empty(app, line):
    for incoming in [
        read(app, line, "sticker", text="Thanks"),
        read(app, line, "file", fileName="notes.pdf"),
        read(app, line, "video", contentProvider={"type": "line"}),
        read(app, line, "image", contentProvider={"type": "external"}),
    ]:
        assert (incoming.text, incoming.picture, incoming.button) == ("", "", "")


def test_only_the_bots_mentions_are_cut_out(app, line):
    ann = {"type": "user", "index": 5, "length": 4, "isSelf": False}
    bots = [{"type": "user", "index": index, "length": 4, "isSelf": True} for index in (10, 20)]
    text = "😷𠮷 @Ann @Bot真的吗😷 @Bot"
    called = read(app, line, "text", True, text=text, mention={"mentionees": [ann, *bots]})
    assert (called.text, called.is_addressed) == ("😷𠮷 @Ann 真的吗😷", True)
    other = read(app, line, "text", True, text=text, mention={"mentionees": [ann]})
    assert (other.text, other.is_addressed, other.is_in_a_group) == (text, False, True)


def test_a_command_a_button_or_a_quotation_addresses_the_bot(app, line):
    command = read(app, line, "text", True, text="/help")
    assert (command.text, command.is_addressed) == ("help", True)
    [press] = line.receive(*app.delivery(1, button="why:1", group=True))
    assert (press.button, press.is_addressed, press.sender) == ("why:1", True, press.chat)
    answered(app, line, HELLO)
    assert read(app, line, "text", True, text="?", quotedMessageId=app.sent_ids[0]).is_addressed
    assert not read(app, line, "text", True, text="?", quotedMessageId="1").is_addressed


def test_a_room_is_a_group(app, line):
    room = {"type": "room", "roomId": "R1", "userId": "U1"}
    event = app.event(1, "message", message=app.message("text", text="a\ud83d"), source=room)
    [one] = line.receive(*app.signed([event]))
    assert (one.chat, one.sender, one.is_addressed, one.text) == ("R1", "U1", False, "a\ufffd")


def test_a_check_is_one_bubble_with_marks_source_and_buttons(app, line):
    buttons = [Button(f"{at}. " + "A long claim " * 6 + "ends", f"choose:{at}") for at in range(9)]
    reply = checked(buttons=buttons)
    [sent] = answered(app, line, reply)
    assert sent.message["altText"].startswith(reply.headline)
    assert marked([sent]) == ["cures"]
    assert [one["uri"] for one in objects([sent], "uri")] == [SOURCE]
    assert sent.buttons == [button.payload for button in buttons]
    assert all(button.title in sent.text for button in buttons)


@pytest.mark.parametrize(
    ("url", "uris"),
    [
        ("https://facts.example/蒜", ["https://facts.example/%E8%92%9C"]),
        ("https://facts.example/" + "蒜" * 120, []),
        ("https://[facts", []),
        ("tel:123", []),
    ],
)
def test_an_awkward_source_does_not_cost_the_answer(app, line, url, uris):
    sent = answered(app, line, checked(url=url))
    assert url in sent[0].text
    assert [one["uri"] for one in objects(sent, "uri")] == uris


def test_a_note_to_share_can_be_copied(app, line):
    text = f"Not true. {SOURCE}"
    [sent] = answered(app, line, replace(HELLO, text=text, share=Share(SOURCE, "Not true.")))
    assert sent.message == {"type": "text", "text": text}


@pytest.mark.parametrize(
    ("scheme", "size", "is_shown"),
    [("https", 9, True), ("http", 9, False), ("https", 0, False), ("https", 10**6 + 1, False)],
)
def test_marks_are_on_the_picture_or_else_quoted(app, line, scheme, size, is_shown):
    picture = Picture(f"{scheme}://bot.example/1.jpg", "Garlic cures flu", 9, 9)
    sent = answered(app, line, replace(checked(), picture=picture), picture=bytes(size) or None)
    expected = ([picture.url, None], []) if is_shown else ([None], ["cures"])
    assert ([one.picture for one in sent], marked(sent)) == expected


def test_five_messages_share_the_reply_and_the_rest_are_pushed(app, line):
    assert composed(app, line) == []
    sent = answered(app, line, *(replace(HELLO, text=str(at)) for at in range(6)))
    assert [(one.text, one.is_a_push) for one in sent] == [(str(at), at == 5) for at in range(6)]


@pytest.mark.parametrize("status", [429, 500, 0])
def test_a_failed_reply_is_tried_again(app, line, status):
    [message] = composed(app, line, HELLO)
    app.fail_next(status)
    with pytest.raises(TryLaterError):
        line.send(message, None)
    line.send(message, None)
    assert [one.is_a_push for one in app.received(1)] == [False]


@pytest.mark.parametrize("status", [500, 0])
def test_a_reply_that_may_have_arrived_is_not_pushed_by_another_copy(app, line, status):
    [message] = composed(app, line, HELLO)
    app.fail_next(status, accepted=True)
    with pytest.raises(TryLaterError):
        line.send(message, None)
    with pytest.raises(RefusedError, match="already"):
        connected(app).send(json.loads(json.dumps(message)), None)
    assert len(app.received(1)) == 1


def test_a_reply_that_surely_did_not_arrive_is_pushed_when_late(app, line):
    [message] = composed(app, line, HELLO)
    app.fail_next(429)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        down = connected(app, line_api_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        for channel in (line, down):
            with pytest.raises(TryLaterError):
                channel.send(message, None)
    app.expire_reply_tokens()
    line.send(message, None)
    assert [one.is_a_push for one in app.received(1)] == [True]


def test_a_repeated_push_arrives_once(app, line):
    [incoming] = line.receive(*app.delivery(1, "hi"))
    [message] = line.compose([HELLO], replace(incoming, handle="", is_a_push=True))
    app.fail_next(500, accepted=True)
    with pytest.raises(TryLaterError):
        line.send(message, None)
    line.send(message, None)
    assert len(app.received(1)) == 1


def test_a_spent_allowance_and_a_wrong_token_are_final(app, line):
    [message] = composed(app, line, HELLO)
    with pytest.raises(RefusedError, match=r"^LINE does not accept the token \(HTTP 401\)$"):
        connected(app, line_token="wrong").send(message, None)
    app.quota = 0
    app.expire_reply_tokens()
    with pytest.raises(RefusedError, match="monthly limit"):
        line.send(message, None)


def test_the_densest_marks_are_spread_over_bubbles(app, line):
    sent = answered(app, line, checked(["蒜", "治"] * 250))
    assert len(sent) > 1
    assert marked(sent) == ["治"] * 250


@pytest.mark.parametrize("seed", range(20))
def test_any_text_is_within_the_limits_and_stays_text(app, line, seed):
    bits = [*'蒜😷$"\\\n \0', "{a}", "@All", "https://bad.example ", "👨‍👩‍👧", "e" + "\u0301" * 99]
    chance = random.Random(seed)

    def text(*lengths):
        return "".join(chance.choices(bits, k=chance.choice(lengths)))

    buttons = [Button(text(0, 3, 99), f"choose:{at}") for at in range(9)]
    pieces = [text(1, 2, 9) for _ in range(chance.choice([1, 9, 200]))]
    reply = checked(pieces, why=text(0, 9, 2000), buttons=buttons)
    sent = answered(app, line, reply, replace(HELLO, text=text(0, 1, 2000)))
    assert {one.message["type"] for one in sent} == {"flex"}
    assert [one["uri"] for one in objects(sent, "uri")] == [SOURCE]
    assert [data for one in sent for data in one.buttons] == [one.payload for one in buttons]


def test_diagnosis_names_each_fault(app):
    def faults(**changes):
        line = connected(app, **{"public_url": "https://bot.example"} | changes)
        return "\n".join(text for is_good, text in line.diagnose() if not is_good)

    assert faults() == ""
    assert "CLAIMLIGHT_LINE_TOKEN" in faults(line_token="wrong")
    assert "CLAIMLIGHT_PUBLIC_URL" in faults(public_url="")
    assert "not https://new.example/channels/line" in faults(public_url="https://new.example")
    app.quota, app.webhook["active"] = 0, False
    app.webhook_test = {"success": False, "reason": "ERROR_STATUS_CODE", "detail": "403"}
    assert all(fault in faults() for fault in ["a limit of 0", "is off", "403"])
    app.webhook = None
    assert "The webhook URL" in faults()
