"""Translate LINE's JSON: events into Incoming, and replies into message objects."""

import json
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError
from pydantic.alias_generators import to_camel
from w3lib.url import safe_url_string

from claimlight.channels.channel import Incoming
from claimlight.channels.layout import Run, in_parts, runs_of, utf16_length
from claimlight.chat.reply_types import Button, Reply

Json = dict[str, Any]

COMMANDS = {"/start": "hello", "/help": "help"}
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".heic", ".heif")

# In UTF-16 units. LINE allows 1,500 in `altText`.
LONGEST_TEXT, LONGEST_URI, LONGEST_TITLE = 5000, 1000, 300
# A bubble may have 30 KB of JSON, of which its frame needs a little.
BUBBLE_BYTES = 29_000

BLUE = "#1558B0"
SPAN_STYLES = {
    "plain": {},
    "bold": {"weight": "bold", "size": "md"},
    "quoted": {"color": "#555555"},
    "marked": {"color": "#B3261E", "weight": "bold", "decoration": "underline"},
}


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Source(_Part):
    user_id: str = ""
    group_id: str = ""
    room_id: str = ""


class _Mentionee(_Part):
    index: NonNegativeInt
    length: NonNegativeInt
    is_self: bool = False


class _Mention(_Part):
    mentionees: list[_Mentionee] = []


class _Message(_Part):
    type: str
    id: str
    text: str = ""
    mention: _Mention = _Mention()
    quoted_message_id: str = ""
    file_name: str = ""
    content_provider: dict[str, Any] = {}


class _Postback(_Part):
    data: str


class _Event(_Part):
    type: str
    mode: str
    webhook_event_id: str
    source: _Source
    reply_token: str = ""
    message: _Message | None = None
    postback: _Postback | None = None


def incoming_of(raw_event: Any, own_messages: Container[str]) -> Incoming | None:
    """Read an event, if it is a person's message, a press of a button or a new friend."""
    try:
        event = _Event.model_validate(raw_event)
    except ValidationError:
        return None
    group = event.source.group_id or event.source.room_id
    chat = group or event.source.user_id
    # On standby, another service has the chat.
    if not chat or event.mode == "standby":
        return None
    incoming = Incoming(
        id=event.webhook_event_id,
        chat=chat,
        # In a group, LINE does not always say who it was.
        sender=event.source.user_id or chat,
        handle=event.reply_token,
        is_in_a_group=bool(group),
    )
    if event.type == "follow":
        return replace(incoming, text="hello")
    if event.type == "postback" and event.postback:
        return replace(incoming, button=event.postback.data)
    if event.type == "message" and event.message:
        return _with_message(incoming, event.message, own_messages)
    return None


def _with_message(incoming: Incoming, message: _Message, own_messages: Container[str]) -> Incoming:
    mentions = [one for one in message.mention.mentionees if one.is_self]
    # A sticker may have a text too.
    text = _without(mentions, message.text) if message.type == "text" else ""
    calls_the_bot = bool(mentions) or text in COMMANDS or message.quoted_message_id in own_messages
    return replace(
        incoming,
        text=COMMANDS.get(text, text),
        picture=message.id if _is_a_picture(message) else "",
        is_addressed=calls_the_bot or not incoming.is_in_a_group,
    )


def _without(mentions: list[_Mentionee], text: str) -> str:
    """Cut mentions out of a text. Their offsets count UTF-16 units."""
    units = bytearray(text.encode("utf-16-le", "surrogatepass"))
    for one in sorted(mentions, key=lambda one: -one.index):
        del units[2 * one.index : 2 * (one.index + one.length)]
    return units.decode("utf-16-le", "replace").strip()


def _is_a_picture(message: _Message) -> bool:
    """Whether it is a picture that LINE holds. One on another host is never fetched."""
    if message.type == "image":
        return message.content_provider.get("type") == "line"
    return message.file_name.lower().endswith(PICTURE_SUFFIXES)


def messages_of(reply: Reply) -> list[Json]:
    """Put a reply into bubbles, nearly always one, with its buttons at the end.

    In a Flex message, text is never a link, a mention or markup.
    """
    runs = runs_of(reply)
    if reply.type == "text" and reply.share and not reply.buttons:
        # It is there to be copied or forwarded, which a Flex message cannot be.
        parts = in_parts(runs, LONGEST_TEXT, utf16_length)
        return [{"type": "text", "text": _joined(part)} for part in parts]
    components: list[Json] = []
    for is_a_link, alike in groupby(runs, lambda run: run.style == "link"):
        own = list(alike)
        components += (_link(run.text) for run in own) if is_a_link else _texts(own)
    components += map(_button, reply.buttons)
    notification = _title(_joined(runs))
    return [
        {"type": "flex", "altText": notification, "contents": bubble}
        for bubble in _bubbles(components)
    ]


def image(url: str) -> Json:
    return {"type": "image", "originalContentUrl": url, "previewImageUrl": url}


def _bubbles(components: Sequence[Json]) -> Iterator[Json]:
    bodies: list[list[Json]] = []
    for component in components:
        if not bodies or not _fits([*bodies[-1], component]):
            bodies.append([])
        bodies[-1].append(component)
    for body in bodies:
        yield {"type": "bubble", "size": "giga", "body": _box(body, spacing="md")}


def _texts(runs: Sequence[Run], most: int = LONGEST_TEXT) -> Iterator[Json]:
    """Make text components of spans, each small enough for a bubble."""
    for part in in_parts(runs, most, utf16_length):
        # A component begins and ends its own line.
        part[0] = Run(part[0].text.lstrip(), part[0].style)
        part[-1] = Run(part[-1].text.rstrip().removesuffix(" ·"), part[-1].style)
        spans = [{"type": "span", "text": text} | SPAN_STYLES[kind] for text, kind in part if text]
        component = _text(contents=spans)
        yield from [component] if _fits([component]) else _texts(part, most // 2)


def _link(url: str) -> Json:
    """Make an address tappable, unless LINE would refuse the whole message for it."""
    with suppress(ValueError):
        uri = safe_url_string(url)
        if uri.startswith(("http://", "https://")) and len(uri) <= LONGEST_URI:
            action = {"type": "uri", "uri": uri}
            return _text(text=_title(url), color=BLUE, maxLines=2, action=action)
    return _text(text=_title(url))


def _button(button: Button) -> Json:
    """Make a box to tap. LINE's own button has one line, and a quick reply soon disappears."""
    return _box(
        [_text(text=_title(button.title), color=BLUE, align="center")],
        action={"type": "postback", "data": button.payload},
        backgroundColor="#EEF3FB",
        cornerRadius="md",
        paddingAll="lg",
    )


def _text(**properties: Any) -> Json:
    return {"type": "text", "wrap": True, "size": "sm", "scaling": True, **properties}


def _box(contents: Sequence[Json], **properties: Any) -> Json:
    return {"type": "box", "layout": "vertical", "contents": contents, **properties}


def _title(text: str) -> str:
    """Put a text on one short line. LINE refuses an empty one."""
    parts = in_parts([Run(" ".join(text.split()))], LONGEST_TITLE - 1, utf16_length)
    return _joined(parts[0]) + "…" * (len(parts) > 1) if parts else "…"


def _joined(runs: Sequence[Run]) -> str:
    return "".join(run.text for run in runs)


def _fits(components: Sequence[Json]) -> bool:
    return len(json.dumps(components)) <= BUBBLE_BYTES
