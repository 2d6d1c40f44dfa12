"""One turn of a conversation, read from Rasa's tracker and written back to it."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from claimlight.chat.phrases import phrases
from claimlight.chat.replies import phrase_reply, reply_language
from claimlight.chat.reply_types import Button, Reply

CHECKS_REMEMBERED = 10


@dataclass(frozen=True)
class Remembered:
    """A message that was checked, and the language in which it was answered."""

    id: str
    text: str
    language: str

    def button(self, kind: str) -> Button:
        return Button(phrases(self.language)["button"][kind], f"{kind}:{self.id}")


@dataclass
class Turn:
    """Either `text` was typed, or a `button` of the check `check_id` was pressed.

    `site` is the address at which the reader reached the gateway.
    """

    conversation: str
    intent: str
    language: str
    checks: list[Remembered]
    text: str = ""
    button: str = ""
    check_id: str = ""
    site: str = ""

    def remember(self, text: str) -> Remembered:
        check = Remembered(secrets.token_hex(8), text, self.language)
        self.checks = [*self.checks, check][-CHECKS_REMEMBERED:]
        return check


class Replying(Action):
    action: str

    def name(self) -> str:
        return self.action

    def replies(self, turn: Turn) -> Sequence[Reply]:
        raise NotImplementedError

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        turn = _read(tracker)
        for reply in self.replies(turn):
            dispatcher.utter_message(json_message=asdict(reply))
        checks = [asdict(check) for check in turn.checks]
        return [SlotSet("checks", checks), SlotSet("language", turn.language)]


class AboutACheck(Replying):
    """Acts on the last check, or on the one whose button was pressed."""

    without_a_check: str

    def reply(self, check: Remembered, turn: Turn) -> Reply:
        raise NotImplementedError

    def replies(self, turn: Turn) -> Sequence[Reply]:
        checks = [check for check in turn.checks if turn.check_id in ("", check.id)]
        if not checks:
            return [phrase_reply("expired" if turn.button else self.without_a_check, turn.language)]
        if turn.button:
            turn.language = checks[-1].language
        return [self.reply(checks[-1], turn)]


def _read(tracker: Tracker) -> Turn:
    metadata = (tracker.get_last_event_for("user") or {}).get("metadata", {})
    # A button, an emoji or a link has no language, so the conversation's stands.
    language = reply_language(metadata.get("text", ""), tracker.get_slot("language") or "en")
    checks = [Remembered(**check) for check in tracker.get_slot("checks") or []]
    intent = tracker.latest_message["intent"]["name"]
    sent = {name: metadata.get(name, "") for name in ("text", "button", "check_id", "site")}
    return Turn(tracker.sender_id, intent, language, checks, **sent)
