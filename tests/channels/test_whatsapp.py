import json
import logging
import re
import runpy
import socket
import traceback
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimlight.channels.channel import ForgedError, Incoming, RefusedError, TryLaterError
from claimlight.channels.whatsapp import MEDIA_HOST, WhatsApp
from claimlight.chat.replies import check_reply
from claimlight.chat.reply_types import Button, Picture, TextReply
from claimlight.errors import InputError, PictureTooLargeError
from claimlight.pictures.opening import LARGEST_BYTES
from claimlight.results import Check, Claim, Evidence, Segment, Sign
from claimlight.settings import Settings

STAND_IN = runpy.run_path(str(Path(__file__).with_name("whatsapp_stand_in.py")))
StandIn, NUMBER, TOKEN = STAND_IN["StandIn"], STAND_IN["NUMBER"], STAND_IN["TOKEN"]

READER = 447700900123
TO = Incoming(id="wamid.1", chat=str(READER), sender=str(READER), handle="wamid.1")
SOURCE = "https://facts.example/garlic_soup/Cure_(food)?a=1"
JPEG = b"\xff\xd8 a picture"
WHY = Button("Why?", "why:1")


@pytest.fixture
def app():
    with StandIn() as app:
        yield app
    assert app.violations == []


@pytest.fixture
def channel(app):
    return channel_for(app)


def channel_for(app, **changes):
    values = {
        name.removeprefix("CLAIMLIGHT_").lower(): one for name, one in app.environment.items()
    }
    return WhatsApp.configured(Settings(**values | changes))


def checked(*pieces, buttons=(), claim="Garlic cures flu", url=SOURCE, language="en"):
    """Word a check of a false message, of which every second piece is marked."""
    text = "".join(pieces)
    segments = tuple(Segment(piece, at % 2) for at, piece in enumerate(pieces))
    evidence = Evidence(claim, "false", "agrees", claim, "Facts", url, None, "", "", 1, "sure")
    claims = (Claim(0, len(text), "fake", "fact_check", 0.9, (evidence,)),)
    signs = (Sign(0, len(text), "miracle"),)
    check = Check(text, language, "fake", "fact_check", 0.9, segments, claims, signs=signs)
    return check_reply(check, language, *buttons)


def said(text="Hello", *buttons):
    return TextReply(text=text, locale="en", buttons=buttons)


def answer(app, channel, reply, to=TO, chat=READER, picture=None):
    earlier = len(app.received(chat))
    for message in json.loads(json.dumps(channel.compose([reply], to))):
        channel.send(message, picture if "picture_url" in message else None)
    return app.received(chat)[earlier:]


def message(kind, content=None, **more):
    return {"from": str(READER), "type": kind, kind: content or {}, **more}


def test_it_is_off_without_settings():
    assert WhatsApp.configured(Settings()) is None


@pytest.mark.parametrize(
    ("name", "value"),
    [("app_secret", ""), ("token", ""), ("token", "EAA…"), ("phone_number_id", "+1 555 0100")],
)
def test_a_missing_or_mistaken_setting_is_named(app, name, value):
    with pytest.raises(InputError, match=f"CLAIMLIGHT_WHATSAPP_{name.upper()}"):
        channel_for(app, **{f"whatsapp_{name}": value})


def test_the_handshake_needs_the_verify_token(channel):
    query = {"hub.mode": "subscribe", "hub.verify_token": "stand-in-verify", "hub.challenge": "42"}
    assert channel.handshake(query) == "42"
    for wrong in ({"hub.verify_token": "é"}, {"hub.verify_token": ""}, {"hub.mode": "other"}):
        with pytest.raises(ForgedError):
            channel.handshake(query | wrong)


def test_the_signature_is_of_the_raw_body(app, channel):
    headers, body = app.delivery(READER, "大蒜 cures")
    (incoming,) = channel.receive({name.lower(): one for name, one in headers.items()}, body)
    assert incoming == replace(TO, id=incoming.id, handle=incoming.id, text="大蒜 cures")
    assert channel.receive(headers, body) == [incoming]
    for forged in ((headers, body + b" "), ({}, body), ({"X-Hub-Signature-256": "é"}, body)):
        with pytest.raises(ForgedError):
            channel.receive(*forged)


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        (message("text", {"body": "/help"}), ("help", "", "")),
        (message("text", {"body": "cut \ud83d"}), ("cut ?", "", "")),
        (message("request_welcome"), ("hello", "", "")),
        (message("image", {"id": "5", "caption": "True?"}), ("True?", "5", "")),
        (message("document", {"id": "5", "mime_type": "image/png"}), ("", "5", "")),
        (message("document", {"id": "5", "mime_type": "text/csv", "caption": "A"}), ("A", "", "")),
        (message("video", {"id": "5", "caption": "True?"}), ("True?", "", "")),
        (message("sticker", {"id": "5", "mime_type": "image/webp"}), ("", "", "")),
        (message("audio", {"id": "5"}), ("", "", "")),
        (message("unsupported", {"type": "poll"}), ("", "", "")),
        (message("interactive", {"type": "list_reply", "list_reply": {"id": "a"}}), ("", "", "a")),
    ],
)
def test_each_kind_of_message_is_read(app, channel, sent, read):
    (incoming,) = channel.receive(*app.batch(sent))
    assert (incoming.text, incoming.picture, incoming.button) == read


def test_only_readers_messages_to_this_number_are_read(app, channel):
    one, two = (message("text", {"body": body}) for body in ("one", "two"))
    others = [message(kind) for kind in ("reaction", "system", "edit", "revoke")]
    others += [message("unsupported", {"type": "edit"}), one | {"from": NUMBER}, one | {"id": 5}]
    assert [each.text for each in channel.receive(*app.batch(one, *others, two))] == ["one", "two"]
    assert channel.receive(*app.batch(one, number_id="123")) == []
    assert channel.receive(*app.batch(statuses=[{"id": "wamid.1", "status": "read"}])) == []


@pytest.mark.parametrize(
    "body",
    [b"", b"\xff", b"[]", b'{"entry": 1}', b'{"entry": [null, {"changes": [{"value": 1}]}]}'],
)
def test_a_signed_but_odd_request_gives_nothing(app, channel, body):
    assert channel.receive(*app.signed(body)) == []


def test_a_reader_without_a_phone_number_is_answered(app, channel):
    sent = {"from_user_id": "GB.1234567", "type": "text", "text": {"body": "Hi"}}
    (incoming,) = channel.receive(*app.batch(sent))
    (sent,) = answer(app, channel, said(), incoming, "GB.1234567")
    assert sent.request["recipient"] == "GB.1234567"


@pytest.mark.parametrize(
    ("text", "quoted", "read", "is_addressed"),
    [
        ("Garlic", "", "Garlic", False),
        (f"@{NUMBER} Garlic", "", "Garlic", True),
        (f"真的吗@{NUMBER}", "", "真的吗", True),
        (f"@{NUMBER}1 Garlic", "", f"@{NUMBER}1 Garlic", False),
        ("Why?", NUMBER, "Why?", True),
        ("Why?", "15550100111", "Why?", False),
        ("/help", "", "help", True),
    ],
)
def test_a_group_may_address_the_bot(app, channel, text, quoted, read, is_addressed):
    sent = message("text", {"body": text}, group_id="Z3JvdXA7", context={"from": quoted})
    (incoming,) = channel.receive(*app.batch(sent))
    assert (incoming.chat, incoming.sender) == ("Z3JvdXA7", str(READER))
    assert (incoming.text, incoming.is_addressed) == (read, is_addressed)


def test_a_group_gets_no_buttons(app, channel):
    (incoming,) = channel.receive(*app.delivery(7, "Garlic", group=True))
    (sent,) = answer(app, channel, said("Hello", WHY), incoming, 7)
    assert (sent.text, sent.buttons, sent.request["recipient_type"]) == ("Hello", [], "group")


def test_a_picture_is_downloaded_up_to_the_limit(app, channel):
    def download(content):
        return channel.download(channel.receive(*app.delivery(READER, picture=content))[0].picture)

    assert download(JPEG) == JPEG
    with pytest.raises(PictureTooLargeError):
        download(bytes(LARGEST_BYTES + 1))
    with pytest.raises(RefusedError):
        channel.download("404")


@pytest.mark.parametrize("way", ["media_host", "redirect"])
def test_the_token_goes_to_no_other_host(app, channel, way):
    (incoming,) = channel.receive(*app.delivery(READER, picture=JPEG))
    with StandIn() as other:
        setattr(app, way, other.url)
        with pytest.raises(RefusedError, match="not its own"):
            channel.download(incoming.picture)
    assert other.requests == []


def test_metas_media_host_is_told_from_lookalikes():
    hosts = ["lookaside.fbsbx.com", "lookaside.fbsbx.com.example", "notfbcdn.net"]
    assert list(filter(MEDIA_HOST.fullmatch, hosts)) == hosts[:1]


def test_a_check_is_one_message_with_its_marks_source_and_buttons(app, channel):
    reply = checked("Garlic\n", "cures", " flu", buttons=[WHY])
    (sent,) = answer(app, channel, reply)
    assert sent.text.startswith(f"*{reply.headline}*\n\n> Garlic *cures* flu\n\n")
    assert SOURCE in sent.text and reply.signs[0].name in sent.text
    assert (sent.buttons, sent.request["interactive"]["type"]) == (["why:1"], "button")
    assert sent.request["context"] == {"message_id": TO.handle}
    assert channel.compose([], TO) == []


def test_chinese_marks_have_the_spaces_that_bold_needs(app, channel):
    (sent,) = answer(app, channel, checked("大蒜", "治愈", "流感", language="zh"))
    assert "> 大蒜 *治愈* 流感" in sent.text


def test_a_readers_markup_and_links_are_harmless(app, channel):
    (sent,) = answer(app, channel, said("*a* _b_ ~c~ `d`\n> e\n- f\n1. g @1555 win.example"))
    assert sent.text == "∗a∗ ＿b＿ ∼c∼ ˋdˋ\n＞ e\n-\xa0f\n1.\xa0g ＠1555 win[.]example"
    assert sent.request["text"]["preview_url"] is False


def test_a_source_with_markers_keeps_its_address(app, channel):
    url = "https://facts.example/_a_/*b*/~c~"
    (sent,) = answer(app, channel, checked("Garlic", url=url))
    link = re.search(r"https://\S+", sent.text)[0]
    assert unquote(link) == url and not re.search(r"/[_*~]", link)


@pytest.mark.parametrize(
    "titles",
    [list("abcd"), ["Same", "Same"], ["Nobody is in danger: check it"], list("abcdefghijkl")],
)
def test_titles_that_buttons_cannot_show_go_in_lists(app, channel, titles):
    buttons = [Button(title, f"choose:{at}") for at, title in enumerate(titles)]
    sent = answer(app, channel, said("Choose", *buttons))
    assert {one.request["interactive"]["type"] for one in sent} == {"list"}
    assert [each for one in sent for each in one.buttons] == [one.payload for one in buttons]
    assert all(title in "".join(one.text for one in sent) for title in titles)


def test_a_long_reply_loses_nothing_and_ends_with_its_buttons(app, channel):
    lines = [f"Line {number} of a long answer" for number in range(200)]
    sent = answer(app, channel, said("\n".join(lines), WHY))
    assert [one.buttons for one in sent] == [[], [], ["why:1"]]
    assert "\n".join(one.text for one in sent).splitlines() == [*lines, "Why?"]


@pytest.mark.parametrize(("height", "kind"), [(2400, "image"), (9000, "document")])
def test_the_marked_picture_is_uploaded(app, channel, height, kind):
    reply = replace(checked("Garlic"), picture=Picture("/pictures/1", "Garlic", 1080, height))
    picture, text = answer(app, channel, reply, picture=JPEG)
    assert (picture.picture, picture.request["type"]) == (JPEG, kind)
    assert answer(app, channel, reply, picture=None) == [text]


PIECES = [*"*_~`>@ \n\r\u2028a大😀\u0301", "- ", "1. ", "```", "a.example", "😀" * 300, "- " * 700]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map("".join)


def test_any_text_is_within_the_limits_and_no_markup(app, channel):
    @settings(max_examples=60)
    @given(st.lists(TEXTS, min_size=1, max_size=6), TEXTS, st.lists(TEXTS, max_size=9))
    def holds(pieces, claim, titles):
        buttons = [Button(title, f"choose:{at}") for at, title in enumerate(titles)]
        sent = answer(app, channel, checked(*pieces, claim=claim, buttons=buttons))
        assert [each for one in sent for each in one.buttons] == [one.payload for one in buttons]
        text = "\n".join(one.text for one in sent)
        assert SOURCE in text and "a.example" not in text
        bold = r"(?<!\w)\*[^\s*](?:[^*\n]*[^\s*])?\*(?!\w)"
        assert len(re.findall(bold, text)) <= 1 + len(pieces) // 2
        assert "*" not in re.sub(bold, "", text)
        assert not re.search(r"(?m)[_~`@]|^>? *(-|\d+\.) ", text.replace(SOURCE, ""))
        assert text.count(">") <= 1

    holds()


@pytest.mark.parametrize(
    ("status", "code", "seconds"),
    [
        (429, None, 1),
        (503, None, 0),
        (400, 130429, 1),
        (400, 131056, 6),
        (400, 80007, 60),
        (400, 131047, None),
        (401, None, None),
    ],
)
def test_failures_are_classified_and_name_nobody(app, channel, caplog, status, code, seconds):
    caplog.set_level(logging.DEBUG)
    app.fail_next(status, code=code)
    words = "A private matter"
    with pytest.raises(RefusedError if seconds is None else TryLaterError) as raised:
        answer(app, channel, said(words))
    assert getattr(raised.value, "seconds", None) == seconds
    assert len(app.requests) == 1
    written = caplog.text + "".join(traceback.format_exception(raised.value))
    assert not any(private in written for private in (TOKEN, str(READER), words))


def test_a_message_that_may_have_arrived_is_not_sent_again(app, channel):
    app.fail_next(STAND_IN["HANG_UP"])
    with pytest.raises(RefusedError, match="did not say"):
        answer(app, channel, said())
    assert len(app.received(READER)) == 1


def test_a_refused_connection_is_tried_later(app):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        channel = channel_for(app, whatsapp_api_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(TryLaterError):
            answer(app, channel, said())


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"whatsapp_token": "expired"}, "190"),
        ({"whatsapp_phone_number_id": "5"}, "phone number id"),
        ({"whatsapp_app_secret": "other"}, "app secret"),
        ({"public_url": "https://other.example"}, "https://other.example/channels/whatsapp"),
    ],
)
def test_diagnosis_names_the_setting_at_fault(app, channel, changes, fault):
    assert [is_good for is_good, _ in channel.diagnose()] == [True] * 3
    (finding,) = (text for is_good, text in channel_for(app, **changes).diagnose() if not is_good)
    assert fault in finding
