"""One turn of a conversation, as read from Rasa's tracker."""

import secrets
from dataclasses import dataclass

from rasa_sdk import Tracker

from claimlight.chat.phrases import phrases
from claimlight.chat.replies import IN_A_BUTTON, quotation, reply_language
from claimlight.chat.reply_types import Button
from claimlight.results import Evidence

CHECKS_REMEMBERED = 10


@dataclass(frozen=True)
class Remembered:
    """A message that was checked, and the language in which it was answered."""

    id: str
    text: str
    language: str

    def button(self, kind: str) -> Button:
        return Button(phrases(self.language)["button"][kind], f"{kind}:{self.id}")

    def choice(self, number: int, evidence: Evidence) -> Button:
        title = f"{number}. {quotation(evidence.claim, IN_A_BUTTON)}"
        return Button(title, f"choose:{self.id}:{evidence.id}")


@dataclass
class Turn:
    """Either `text` was typed, or a `button` of the check `check_id` was pressed.

    `entry_id` is the fact-check that it chose, and `site` the address at which the reader reached
    the gateway.
    """

    conversation: str
    intent: str
    language: str
    checks: list[Remembered]
    text: str = ""
    button: str = ""
    check_id: str = ""
    entry_id: str = ""
    site: str = ""

    def remember(self, text: str) -> Remembered:
        check = Remembered(secrets.token_hex(8), text, self.language)
        self.checks = [*self.checks, check][-CHECKS_REMEMBERED:]
        return check


def read_turn(tracker: Tracker) -> Turn:
    metadata = (tracker.get_last_event_for("user") or {}).get("metadata", {})
    # A button, an emoji or a link has no language, so the conversation's stands.
    language = reply_language(metadata.get("text", ""), tracker.get_slot("language") or "en")
    checks = [Remembered(**check) for check in tracker.get_slot("checks") or []]
    intent = tracker.latest_message["intent"]["name"]
    names = "text", "button", "check_id", "entry_id", "site"
    sent = {name: metadata.get(name, "") for name in names}
    return Turn(tracker.sender_id, intent, language, checks, **sent)
