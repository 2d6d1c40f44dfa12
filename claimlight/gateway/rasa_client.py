"""Talk to Rasa over its REST channel."""

from typing import Any

import requests
from pydantic import TypeAdapter

from claimlight.chat.reply_types import Reply
from claimlight.errors import ClaimlightError
from claimlight.gateway.rasa_messages import RasaMessage, typed

# Over the longest that a probe takes, and under the time that the widget waits.
ANSWER_SECONDS = 110
HEALTH_SECONDS = 15

_REPLIES = TypeAdapter(list[Reply])


class BotUnavailableError(ClaimlightError):
    def __init__(self) -> None:
        super().__init__("the bot is not answering; try again in a moment")


class RasaClient:
    def __init__(self, address: str) -> None:
        self._channel = f"{address}/webhooks/rest/"

    def send(
        self, conversation: str, message: RasaMessage, wait: int = ANSWER_SECONDS
    ) -> list[Reply]:
        answer = self._request("POST", "webhook", wait, {"sender": conversation, **message})
        # Rasa reports a failed action as a success with no messages.
        if not (replies := [one["custom"] for one in answer if "custom" in one]):
            raise BotUnavailableError
        return _REPLIES.validate_python(replies)

    def answers(self, conversation: str) -> bool:
        """Whether a message makes it through Rasa, the action and the classifier."""
        try:
            replies = self.send(conversation, typed("The service is running."), HEALTH_SECONDS)
        except BotUnavailableError:
            return False
        return replies[0].type == "check"

    def is_alive(self) -> bool:
        """Needs no model and no store, so a busy server or a lost database does not fail it."""
        try:
            return bool(self._request("GET", "", HEALTH_SECONDS))
        except BotUnavailableError:
            return False

    def _request(self, method: str, route: str, wait: int, body: RasaMessage | None = None) -> Any:
        try:
            with requests.Session() as session:
                # A proxy named in the environment must not see users' messages.
                session.trust_env = False
                response = session.request(method, self._channel + route, json=body, timeout=wait)
            response.raise_for_status()
            return response.json()
        except requests.RequestException as error:
            raise BotUnavailableError from error
