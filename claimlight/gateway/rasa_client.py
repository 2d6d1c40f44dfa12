"""Talk to Rasa over its REST channel."""

from typing import Any

import regex
import requests

from claimlight.chat.replies import Reply
from claimlight.errors import ClaimlightError, InputError

# Over the longest that a probe takes, and under the time that the widget waits.
ANSWER_SECONDS = 110
HEALTH_SECONDS = 15
# Longer than any command, so Rasa's routing loses nothing; the actions get the whole text.
ROUTED_CHARACTERS = 200

_BUTTON = regex.compile(r"(?P<intent>why|probe):(?P<check>[0-9a-f]{16})")

Message = dict[str, Any]


class BotUnavailableError(ClaimlightError):
    def __init__(self) -> None:
        super().__init__("the bot is not answering; try again in a moment")


def typed(text: str) -> Message:
    # Rasa runs a message that begins with "/" as an intent, so none may begin with one.
    return {"message": "> " + text.strip()[:ROUTED_CHARACTERS], "metadata": {"text": text}}


def pressed(payload: object) -> Message:
    button = _BUTTON.fullmatch(payload) if isinstance(payload, str) else None
    if not button:
        raise InputError("button is not the payload of a button from an earlier reply")
    return {"message": f"/{button['intent']}", "metadata": {"check": button["check"]}}


class RasaClient:
    def __init__(self, address: str) -> None:
        self._channel = f"{address}/webhooks/rest/"

    def send(self, conversation: str, message: Message, wait: int = ANSWER_SECONDS) -> list[Reply]:
        answer = self._request("POST", "webhook", wait, {"sender": conversation, **message})
        # Rasa reports a failed action as a success with no messages.
        if not (replies := [one["custom"] for one in answer if "custom" in one]):
            raise BotUnavailableError
        return replies

    def answers(self, conversation: str) -> bool:
        """Whether a message makes it through Rasa, the action and the classifier."""
        try:
            replies = self.send(conversation, typed("The service is running."), HEALTH_SECONDS)
        except BotUnavailableError:
            return False
        return replies[0]["type"] == "check"

    def is_alive(self) -> bool:
        """Needs no model and no store, so a busy server or a lost database does not fail it."""
        try:
            return bool(self._request("GET", "", HEALTH_SECONDS))
        except BotUnavailableError:
            return False

    def _request(self, method: str, route: str, wait: int, body: Message | None = None) -> Any:
        try:
            with requests.Session() as session:
                # A proxy named in the environment must not see users' messages.
                session.trust_env = False
                response = session.request(method, self._channel + route, json=body, timeout=wait)
            response.raise_for_status()
            return response.json()
        except requests.RequestException as error:
            raise BotUnavailableError from error
