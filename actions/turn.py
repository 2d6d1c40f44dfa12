"""One turn of a conversation, as read from Rasa's tracker."""

import secrets
import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass

from pydantic import TypeAdapter
from rasa_sdk import Tracker

from claimlight.chat.replies import IN_A_BUTTON, quotation, reply_language
from claimlight.chat.reply_types import Button
from claimlight.desk.followers import own_ticket
from claimlight.languages.phrases import phrases
from claimlight.results import Check, Evidence

CHECKS_REMEMBERED = 10

_CHECK = TypeAdapter(Check)


@dataclass(frozen=True)
class CheckedMessage:
    """A message that was checked, and the language in which it was answered.

    `packed` is the result that its card showed, compressed, as every turn carries it.
    `picture` is the key under which its picture is held.
    """

    id: str
    text: str
    language: str
    is_small_talk: bool = False
    packed: str = ""
    picture: str = ""

    def shown(self) -> Check | None:
        return (
            _CHECK.validate_json(zlib.decompress(b64decode(self.packed))) if self.packed else None
        )

    def button(self, kind: str, title: str = "") -> Button:
        return Button(phrases(self.language)["button"][title or kind], f"{kind}:{self.id}")

    def choice(self, number: int, evidence: Evidence) -> Button:
        title = f"{number}. {quotation(evidence.claim, IN_A_BUTTON)}"
        return Button(title, f"choose:{self.id}:{evidence.id}")


@dataclass
class Turn:
    """One turn: either `text` was typed, or a `button` of the check `check_id` was pressed.

    `entry_id` is the fact-check that it chose, and `site` the address at which the reader reached
    the web server. `topic` fits this turn's question. `answered` is that of the last answer, unless
    a check has come since. Shared links are made from the random `secret`, as a conversation in an
    app is named after its reader. `ticket` finds what the reader has asked the editors.
    """

    conversation: str
    intent: str
    language: str
    checks: list[CheckedMessage]
    answered: str
    secret: str
    ticket: str
    topic: str = ""
    text: str = ""
    button: str = ""
    check_id: str = ""
    entry_id: str = ""
    site: str = ""
    picture: str = ""
    client: str = ""

    def remember(
        self, text: str, shown: Check | None = None, is_small_talk: bool = False
    ) -> CheckedMessage:
        """Add a message to the conversation's checks. Of small talk, only the latest is kept."""
        packed = (
            b64encode(zlib.compress(_CHECK.dump_json(shown, exclude={"html"}))) if shown else b""
        )
        message = CheckedMessage(
            secrets.token_hex(8), text, self.language, is_small_talk, packed.decode(), self.picture
        )
        alike = [*(one for one in self.checks if one.is_small_talk == is_small_talk), message]
        others = [one for one in self.checks if one.is_small_talk != is_small_talk]
        self.checks = others + alike[-(1 if is_small_talk else CHECKS_REMEMBERED) :]
        self.answered = self.answered if is_small_talk else ""
        return message

    def subject(self) -> CheckedMessage | None:
        """The check whose button was pressed, or else the last."""
        if self.button:
            return next((one for one in self.checks if one.id == self.check_id), None)
        return next((one for one in reversed(self.checks) if not one.is_small_talk), None)


def read_turn(tracker: Tracker) -> Turn:
    metadata = (tracker.get_last_event_for("user") or {}).get("metadata") or {}
    # Any of Rasa's own channels sends the text alone.
    if not {"text", "button"} & metadata.keys():
        metadata = {"text": tracker.latest_message.get("text") or ""}
    # A button, an emoji or a link has no language, so the conversation's stands.
    so_far = tracker.get_slot("language") or metadata.get("language") or "en"
    language = reply_language(metadata.get("text", ""), so_far)
    checks = [CheckedMessage(**check) for check in tracker.get_slot("checks") or []]
    intent = tracker.latest_message["intent"]["name"]
    names = "text", "button", "check_id", "entry_id", "site", "picture", "client"
    sent = {name: metadata.get(name, "") for name in names}
    answered = tracker.get_slot("answered") or ""
    topic = next(tracker.get_latest_entity_values("topic"), "")
    secret = tracker.get_slot("secret") or secrets.token_hex(16)
    ticket = metadata.get("ticket") or own_ticket(tracker.sender_id)
    return Turn(
        tracker.sender_id, intent, language, checks, answered, secret, ticket, topic, **sent
    )
