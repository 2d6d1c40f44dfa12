"""Read one of Telegram's updates: what it asks, and whether it asks the bot."""

import json
import logging
from dataclasses import replace
from typing import Any, NamedTuple

from telegram import Chat, Message, MessageEntity, Update, User

from claimlight.channels.channel import Incoming

COMMANDS = {"/start", "/help", "/check"}
TRADITIONAL = {"hant", "tw", "hk", "mo"}

log = logging.getLogger(__name__)


class Handle(NamedTuple):
    """What an answer refers to: the message, its forum topic, or the press of a button."""

    message: int | None = None
    topic: int | None = None
    press: str | None = None


def read_update(raw: Any, bot_id: int, bot_name: str) -> Incoming | None:
    """Read a person's message or press of a button. Anything else gives nothing."""
    try:
        update = Update.de_json(raw)
        if update.callback_query:
            return _press(update)
        return _message(update, bot_id, bot_name)
    # The SDK checks no types, so a malformed update can fail in any way.
    except Exception:
        log.warning("passed over an update from Telegram that could not be read")
        return None


def _press(update: Update) -> Incoming | None:
    press = update.callback_query
    if not (press and press.message and isinstance(press.data, str)):
        return None
    topic = _topic(press.message) if isinstance(press.message, Message) else None
    handle = Handle(topic=topic, press=press.id)
    return replace(_empty(update, press.message.chat, press.from_user, handle), button=press.data)


def _message(update: Update, bot_id: int, bot_name: str) -> Incoming | None:
    message = update.message
    if not (message and message.from_user and _has_content(message)):
        return None
    # What an anonymous administrator or a channel writes has a dummy bot as its sender.
    if message.from_user.is_bot and not message.sender_chat:
        return None
    handle = Handle(message.message_id, _topic(message))
    incoming = _empty(update, message.chat, message.from_user, handle)
    if message.sender_chat:
        incoming = replace(incoming, sender=str(message.sender_chat.id))

    calls = _calls(message, bot_name)
    text, picture = _text(message, *calls), _picture(message)
    earlier = message.reply_to_message
    is_to_the_bot = bool(earlier and earlier.from_user and earlier.from_user.id == bot_id)
    commands = {call.partition("@")[0] for call in calls.values()}
    if "/start" in commands:
        text = "你好" if incoming.language in ("zh", "zh-Hant") else "hello"
    elif "/help" in commands:
        text = "help"
    elif calls and earlier and not is_to_the_bot and (_text(earlier) or _picture(earlier)):
        text, picture = _text(earlier), _picture(earlier)
    elif calls and not (text or message.effective_attachment):
        text = "help"
    is_addressed = bool(calls) or is_to_the_bot or not incoming.is_in_a_group
    return replace(incoming, text=text, picture=picture, is_addressed=is_addressed)


def _empty(update: Update, chat: Chat, user: User, handle: Handle) -> Incoming:
    return Incoming(
        id=str(update.update_id),
        chat=str(int(chat.id)),
        sender=str(user.id),
        handle=json.dumps(handle),
        language=_language(user.language_code or ""),
        is_in_a_group=chat.type != Chat.PRIVATE,
    )


def _has_content(message: Message) -> bool:
    """Tell what a person sent from a notice, such as that someone has joined."""
    is_rich = "rich_message" in message.to_dict(recursive=False)
    return bool(message.text or message.effective_attachment or message.checklist or is_rich)


def _calls(message: Message, bot_name: str) -> dict[MessageEntity, str]:
    """Find the mentions of the bot, and an opening command for it. A forward's words are not."""
    if message.forward_origin:
        return {}
    parse = message.parse_entities if message.text else message.parse_caption_entities
    found = parse([MessageEntity.MENTION, MessageEntity.BOT_COMMAND])
    return {
        entity: call.lower()
        for entity, call in found.items()
        if entity.type == MessageEntity.MENTION or entity.offset == 0
        if call.lower() in COMMANDS or call.lower().endswith(f"@{bot_name.lower()}")
    }


def _text(message: Message, *without: MessageEntity) -> str:
    units = bytearray(message.text or message.caption or "", "utf-16-le")
    for entity in sorted(without, key=lambda one: -one.offset):
        del units[2 * entity.offset : 2 * (entity.offset + entity.length)]
    return units.decode("utf-16-le").strip()


def _picture(message: Message) -> str:
    if message.photo:
        return str(max(message.photo, key=lambda size: size.width * size.height).file_id)
    file = message.document
    return str(file.file_id) if file and (file.mime_type or "").startswith("image/") else ""


def _topic(message: Message) -> int | None:
    return message.message_thread_id if message.is_topic_message else None


def _language(tag: str) -> str | None:
    language, *subtags = tag.lower().split("-")
    if language == "zh" and "hans" not in subtags and TRADITIONAL.intersection(subtags):
        return "zh-Hant"
    return language if language in ("en", "zh") else None
