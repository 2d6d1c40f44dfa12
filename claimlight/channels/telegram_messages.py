"""Write a reply as Telegram's messages: plain text with entities, and an inline keyboard."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import regex
from telegram.constants import MessageLimit

from claimlight.channels.channel import Outgoing
from claimlight.channels.layout import Run, in_parts, runs_of, utf16_length
from claimlight.chat.reply_types import Picture, Reply
from claimlight.text.words import shortened

LONGEST_TITLE = 64
# Of a photo, in pixels: its width and height together, and the side past which it is shrunk.
LARGEST_GIRTH, SHRUNK_PAST = 10_000, 2560
FLATTEST, TALLEST_SCREEN = 20, 3
# The entity for each style. Telegram drops those past its limit, so the least needed is last.
ENTITIES = [
    ("blockquote", {"quoted", "marked"}),
    ("bold", {"bold", "marked"}),
    ("underline", {"marked"}),
]

# Telegram finds mentions, commands, tags and links even in plain text. A word joiner stops it.
WORD_JOINER = "\u2060"
_AFTER_A_SIGIL = regex.compile(r"(?<=[@#/])(?=[\p{L}\p{N}_])|(?<=[.$])(?=\p{L})")


def messages_of(reply: Reply) -> list[Outgoing]:
    """Give the marked picture, if any, and then the text, with the buttons under its last part."""
    parts = in_parts(_inert(runs_of(reply)), MessageLimit.MAX_TEXT_LENGTH, utf16_length)
    messages = [_text_message(part) for part in parts]
    if messages and reply.buttons:
        rows = [
            [{"text": shortened(button.title, LONGEST_TITLE), "callback_data": button.payload}]
            for button in reply.buttons
        ]
        messages[-1]["reply_markup"] = {"inline_keyboard": rows}
    if reply.type == "check" and reply.picture:
        method = "sendPhoto" if _suits_a_photo(reply.picture) else "sendDocument"
        messages.insert(0, {"method": method, "picture_url": reply.picture.url})
    return messages


def _inert(runs: Sequence[Run]) -> list[Run]:
    """Make all but the links unclickable, also where a mark begins inside a mention."""
    inert = []
    for (text, style), following in pairwise([*runs, Run("")]):
        if style != "link":
            ahead = following.text[:1]
            text = _AFTER_A_SIGIL.sub(WORD_JOINER, text + ahead).removesuffix(ahead)
        inert.append(Run(text, style))
    return inert


def _text_message(runs: Sequence[Run]) -> Outgoing:
    entities = [
        {"type": kind, "offset": offset, "length": length}
        for kind, styles in ENTITIES
        for offset, length in _spans(runs, styles)
    ]
    return {
        "method": "sendMessage",
        "text": "".join(run.text for run in runs),
        "entities": entities[: MessageLimit.MESSAGE_ENTITIES],
        "link_preview_options": {"is_disabled": True},
    }


def _spans(runs: Sequence[Run], styles: set[str]) -> Iterator[tuple[int, int]]:
    """Give the offset and length, in UTF-16, of each stretch of runs in these styles."""
    offset = 0
    for is_wanted, stretch in groupby(runs, lambda run: run.style in styles):
        length = sum(utf16_length(run.text) for run in stretch)
        if is_wanted:
            yield offset, length
        offset += length


def _suits_a_photo(picture: Picture) -> bool:
    """Say whether Telegram would take it as a photo, and leave its words large enough to read."""
    width, height = picture.width, picture.height
    is_taken = width + height <= LARGEST_GIRTH and 1 / FLATTEST <= width / height <= FLATTEST
    return is_taken and height <= max(SHRUNK_PAST, TALLEST_SCREEN * width)
