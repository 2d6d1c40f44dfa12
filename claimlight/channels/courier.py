"""Carry one app's messages to the bot and its answers back, each once, through any outage."""

import logging
import secrets
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from threading import Event

from claimlight.channels.channel import Channel, Incoming, RefusedError, TryLaterError
from claimlight.channels.deliveries import Deliveries, Delivery
from claimlight.channels.groups import rumour_in
from claimlight.chat.bot import spoken, stores
from claimlight.chat.button_replies import editors_answer
from claimlight.chat.picture_message import PictureMessage
from claimlight.chat.reception import Reader, Reception
from claimlight.chat.replies import phrase_reply, reply_language
from claimlight.chat.reply_types import Reply
from claimlight.desk.followers import own_ticket
from claimlight.errors import (
    ClaimlightError,
    InputError,
    PictureTooLargeError,
    TextTooLongError,
    TooSlowError,
)
from claimlight.server.admission import CHARACTERS_PER_PICTURE
from claimlight.settings import Settings
from claimlight.text.validation import validate
from claimlight.web.rate_limit import STORED_PER_HOUR, RateLimit

MESSAGES_PER_MINUTE = 20
# Waits double, up to so many seconds for our own bot and for an app.
LONGEST_WAIT, LONGEST_WAIT_FOR_AN_APP = 8, 120
# After so many tries at an answer, the reader is told that it failed.
MOST_ATTEMPTS = 75

_NOTICES: dict[type, str] = {
    PictureTooLargeError: "large_picture",
    TextTooLongError: "too_long",
    TooSlowError: "too_slow",
    RefusedError: "failed",
}

log = logging.getLogger(__name__)


class Courier:
    def __init__(self, channel: Channel, reception: Reception, settings: Settings) -> None:
        self.channel, self.has_work = channel, Event()
        self._reception, self._services, self._site = (
            reception,
            reception.services,
            settings.public_url,
        )
        self._database = self._services.desk.library.database
        self._deliveries = Deliveries(self._database, channel)
        self._followers = self._services.desk.followers
        is_on, redis = bool(settings.rate_limit), settings.redis_url
        self._messages = RateLimit("messages", MESSAGES_PER_MINUTE * is_on, 1, redis)
        self._stored = RateLimit("shares and reports", STORED_PER_HOUR * is_on, 60, redis)
        self._warnings = RateLimit("warnings", 1, 1, redis)

    def accept(self, messages: Iterable[Incoming]) -> None:
        """Queue messages. A sender who is over the limit is told so once a minute."""
        for one in messages:
            is_readable = one.is_addressed or one.text or one.picture
            if not is_readable or self._deliveries.is_known(one):
                continue
            sender = self._deliveries.hashed("sender", one.sender)
            if self._messages.admits(sender) and self._stored.admits(sender, stores(one.button)):
                self._deliveries.add(Delivery(one))
            elif one.is_addressed and self._warnings.admits(sender):
                self._deliveries.add(Delivery(replace(one, text=one.text[:200]), "too_fast"))
        self.has_work.set()

    def poll(self) -> None:
        for messages in self.channel.poll():
            self.accept(messages)

    def queue_answers(self) -> None:
        """Queue a message to each reader whom the editors have answered."""
        if self._followers.can_tell(self.channel.name):
            with self._database.transaction():
                for sealed in self._followers.take_addresses(self.channel.name):
                    if push := self._deliveries.opened(sealed):
                        self._deliveries.add(
                            Delivery(replace(push.incoming, id=secrets.token_hex()))
                        )
            self.has_work.set()

    def work(self) -> None:
        """Answer what is due."""
        self.has_work.clear()
        while delivery := self._deliveries.take():
            try:
                self._deliver(delivery)
            # Whatever the cause, its chat must not stand still behind it.
            except Exception as error:
                self._try_later(delivery, error)

    def _deliver(self, delivery: Delivery) -> None:
        incoming = delivery.incoming
        ticket = own_ticket(self._deliveries.conversation(incoming))
        if delivery.unsent is None:
            replies = [] if incoming.is_a_push else self._replies(delivery)
            if incoming.is_addressed:
                answers, waiting = self._followers.news(ticket)
                replies = [*map(editors_answer, answers), *replies]
                delivery.told = [one.report_id for one in answers]
                if waiting and not incoming.is_a_push:
                    self._note_the_address(ticket, incoming)
            delivery.unsent = self.channel.compose(replies, incoming)
        while delivery.unsent:
            self._deliveries.save(delivery)
            key = delivery.unsent[0].get("picture_url", "").rpartition("/")[2].removesuffix(".jpg")
            try:
                self.channel.send(
                    delivery.unsent[0], self._services.pictures.get(key) if key else None
                )
            except RefusedError as error:
                log.warning("%s refused a message: %s", self.channel.name, error)
                delivery.told = []
            del delivery.unsent[0]
        with self._database.transaction():
            self._deliveries.finish(delivery)
            self._followers.forget(ticket, delivery.told)

    def _replies(self, delivery: Delivery) -> list[Reply]:
        incoming, notice = delivery.incoming, delivery.notice
        try:
            if not notice:
                return self._ask_the_bot(delivery)
        except (InputError, TooSlowError, RefusedError) as error:
            unusable = "bad_picture" if incoming.picture else "expired" if incoming.button else ""
            notice = _NOTICES.get(type(error), unusable or "unsupported")
        language = reply_language(incoming.text[:200], spoken(incoming.language))
        return [phrase_reply(notice, language)] if incoming.is_addressed else []

    def _ask_the_bot(self, delivery: Delivery) -> list[Reply]:
        incoming, services = delivery.incoming, self._services
        reader = Reader(self._deliveries.conversation(incoming), self._site, incoming.language)
        data = self.channel.download(incoming.picture) if incoming.picture else None
        length = len(incoming.text) + CHARACTERS_PER_PICTURE * bool(data)
        with services.admission.turn(self.channel.name, length):
            if incoming.button:
                return self._reception.press(reader, incoming.button)
            picture = (
                None if data is None else PictureMessage.of(data, incoming.text, services.parts)
            )
            said = picture or validate(incoming.text)
            if incoming.is_addressed:
                replies = self._reception.say(reader, said)
                for card in (
                    one for one in replies if incoming.is_in_a_group and one.type == "check"
                ):
                    self._deliveries.is_first(incoming.chat, rumour_in(card.check))
                return replies
            if not (
                delivery.may_speak
                or self._takes_the_floor(delivery, picture.text if picture else incoming.text)
            ):
                return []
            return [one for one in self._reception.say(reader, said, True) if one.type == "check"]

    def _takes_the_floor(self, delivery: Delivery, text: str) -> bool:
        """Whether a group's message is a sure rumour, of which that group has not been told."""
        if rumour := rumour_in(self._services.checker.check(text)):
            with self._database.transaction():
                delivery.may_speak = self._deliveries.is_first(delivery.incoming.chat, rumour)
                self._deliveries.save(delivery)
        return delivery.may_speak

    def _note_the_address(self, ticket: str, incoming: Incoming) -> None:
        chat, is_in_a_group = incoming.chat, incoming.is_in_a_group
        push = Incoming(id="", chat=chat, sender=chat, is_in_a_group=is_in_a_group, is_a_push=True)
        address = self._deliveries.sealed(Delivery(push))
        self._followers.set_address(ticket, self.channel.name, address, self.channel.push_window)

    def _try_later(self, delivery: Delivery, error: Exception) -> None:
        if not isinstance(error, ClaimlightError):
            log.error("A message from %s could not be answered", self.channel.name, exc_info=error)
        if delivery.attempts >= MOST_ATTEMPTS and delivery.unsent is None:
            if delivery.notice:
                return self._deliveries.finish(delivery)
            delivery.notice = "failed"
        wait = min(2 ** (delivery.attempts - 1), LONGEST_WAIT)
        if isinstance(error, TryLaterError):
            wait = max(error.seconds, min(2 ** (delivery.attempts - 1), LONGEST_WAIT_FOR_AN_APP))
        return self._deliveries.save(delivery, timedelta(seconds=wait))
