"""Talk to Rasa over its REST channel."""

import secrets
from typing import Any

import regex
import requests

from claimlight.chat.replies import Reply
from claimlight.errors import ClaimlightError, InputError

# Over the longest that a probe takes, and under the two minutes that the widget waits.
ANSWER_SECONDS = 110
# Longer than any command, so Rasa's routing loses nothing; the actions get the whole text.
ROUTED_CHARACTERS = 200

_BUTTON = regex.compile(r"(?P<intent>why|probe):(?P<check>[0-9a-f]{16})")


class BotUnavailableError(ClaimlightError):
    def __init__(self) -> None:
        super().__init__("the bot is not answering; try again in a moment")


class RasaClient:
    def __init__(self, address: str) -> None:
        self._webhook = f"{address}/webhooks/rest/webhook"

    def send_text(self, conversation: str, text: str) -> list[Reply]:
        # Rasa runs a message that begins with "/" as an intent, so none may begin with one.
        routed = "> " + text.strip()[:ROUTED_CHARACTERS]
        return self._send(conversation, routed, {"text": text})

    def press_button(self, conversation: str, payload: object) -> list[Reply]:
        button = _BUTTON.fullmatch(payload) if isinstance(payload, str) else None
        if not button:
            raise InputError("button is not the payload of a button from an earlier reply")
        return self._send(conversation, f"/{button['intent']}", {"check": button["check"]})

    def answers(self) -> bool:
        """Whether a message makes it through Rasa, the action and the classifier."""
        try:
            replies = self.send_text(secrets.token_hex(8), "The service is running.")
        except BotUnavailableError:
            return False
        return replies[0]["type"] == "check"

    def _send(self, conversation: str, message: str, metadata: dict[str, Any]) -> list[Reply]:
        body: dict[str, Any] = {"sender": conversation, "message": message, "metadata": metadata}
        try:
            with requests.Session() as session:
                # A proxy named in the environment must not see users' messages.
                session.trust_env = False
                response = session.post(self._webhook, json=body, timeout=ANSWER_SECONDS)
            response.raise_for_status()
            replies = [message["custom"] for message in response.json() if "custom" in message]
        except requests.RequestException as error:
            raise BotUnavailableError from error
        # Rasa reports a failed action as a success with no messages.
        if not replies:
            raise BotUnavailableError
        return replies
