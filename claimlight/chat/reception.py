"""The one way in for a reader's turn, from the widget or an app: text, a picture or a button."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimlight.chat.bot import Bot, RasaMessage, as_intent, pressed, typed
from claimlight.chat.picture_message import PictureMessage
from claimlight.chat.replies import phrase_reply
from claimlight.chat.reply_types import Picture, Reply
from claimlight.desk.reports import picture_name
from claimlight.server.services import Services


@dataclass(frozen=True)
class Reader:
    """Whose turn it is. `site` is the address at which they reach this server.

    `client` is the same for all conversations from one address, but does not show it.
    """

    conversation: str
    site: str
    language: str | None = None
    ticket: str = ""
    client: str = ""


@dataclass(frozen=True)
class Reception:
    bot: Bot
    services: Services

    def press(self, reader: Reader, payload: str) -> list[Reply]:
        return self._send(reader, pressed(payload, reader.site))

    def say(
        self, reader: Reader, said: str | PictureMessage, is_a_claim: bool = False
    ) -> list[Reply]:
        """Answer a message. One that `is_a_claim` is checked, whatever else it might be."""
        picture = said if isinstance(said, PictureMessage) else None
        text = said.text if isinstance(said, PictureMessage) else said
        key = secrets.token_hex(16) if picture else ""
        message = typed(text, reader.language, picture=key)
        if is_a_claim:
            message = as_intent("claim", message)
        replies = self._send(reader, message) if text else []
        if picture:
            replies = self._with_picture(reader, replies, picture, key)
        for card in (reply for reply in replies if reply.type == "check"):
            self.services.desk.counts.note(card.check)
        return replies

    def _with_picture(
        self, reader: Reader, replies: Sequence[Reply], picture: PictureMessage, key: str
    ) -> list[Reply]:
        check = next((reply.check for reply in replies if reply.type == "check"), None)
        marked = picture.marked(check)
        self.services.pictures.hold(key, marked.jpeg)
        if picture.read.text:
            url = f"{reader.site}/pictures/{key}.jpg"
            shown = Picture(url, picture.read.text, marked.width, marked.height)
            return [replace(one, picture=shown) if one.type == "check" else one for one in replies]
        # A caption may hold a claim or a call for help, but more often only points at the photo.
        if check and (check.verdict != "no_claim" or check.signs):
            return [*replies, phrase_reply("no_text", replies[0].locale)]
        advice = [reply for reply in replies if reply.type == "answer"]
        photo = typed(picture_name(picture.digest), reader.language, picture=key)
        return [*advice, *self._send(reader, as_intent("photo", photo))]

    def _send(self, reader: Reader, message: RasaMessage) -> list[Reply]:
        metadata = message["metadata"] | {"ticket": reader.ticket, "client": reader.client}
        return self.bot.send(reader.conversation, message | {"metadata": metadata})
