"""What every action does: read the turn, say its replies, and keep the conversation's slots."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from claimlight.chat.replies import phrase_reply
from claimlight.chat.reply_types import Reply
from claimlight.errors import TooSlowError

from .turn import CheckedMessage, Turn, read_turn


class Replying(Action):
    action: str

    def name(self) -> str:
        return self.action

    def replies(self, turn: Turn) -> Sequence[Reply]:
        raise NotImplementedError

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        turn = read_turn(tracker)
        try:
            replies = self.replies(turn)
        except TooSlowError:
            replies = [phrase_reply("too_slow", turn.language)]
        for reply in replies:
            dispatcher.utter_message(json_message=asdict(reply))
        checks = [asdict(check) for check in turn.checks]
        slots = {"checks": checks, "language": turn.language, "answered": turn.answered}
        slots["secret"] = turn.secret
        return [SlotSet(name, value) for name, value in slots.items()]


class AboutACheck(Replying):
    """Acts on the last check, or on the one whose button was pressed."""

    without_a_check: str

    def reply(self, message: CheckedMessage, turn: Turn) -> Reply:
        raise NotImplementedError

    def replies(self, turn: Turn) -> Sequence[Reply]:
        if not (message := turn.subject()):
            return [phrase_reply("expired" if turn.button else self.without_a_check, turn.language)]
        if turn.button:
            turn.language = message.language
        return [self.reply(message, turn)]
