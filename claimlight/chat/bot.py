"""The one way in for a message of any channel: to Rasa, and back as replies."""

from typing import Any

import regex
import requests
from pydantic import TypeAdapter

from claimlight.chat.reply_types import Reply
from claimlight.errors import ClaimlightError, InputError
from claimlight.languages.phrases import TRADITIONAL

# Rasa routes on its `message`, and the actions read its `metadata`.
RasaMessage = dict[str, Any]

# Over the longest that a probe takes, and under the time that the widget waits.
ANSWER_SECONDS = 110
HEALTH_SECONDS = 15

_REPLIES = TypeAdapter(list[Reply])


# Longer than any command, so Rasa's routing loses nothing; the actions get the whole text.
ROUTED_CHARACTERS = 200

_BUTTON_INTENTS = {
    "why": "why",
    "probe": "probe",
    "share": "share",
    "share_picture": "share",
    "share_text": "share",
    "wrong": "report",
    "ask": "report",
    "unfollow": "unfollow",
    "none": "choose",
    "choose": "choose",
}
_BUTTON = regex.compile(
    r"(?P<button>\L<kinds>):(?P<check_id>[0-9a-f]{16})(?::(?P<entry_id>[0-9]{1,20}))?",
    kinds=_BUTTON_INTENTS,
)


class BotUnavailableError(ClaimlightError):
    def __init__(self) -> None:
        super().__init__("the bot is not answering; try again in a moment")


class Bot:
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
        """Ping Rasa. It needs no model or store, so load or a lost database does not fail it."""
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


def typed(text: str, language: str | None = None, picture: str = "") -> RasaMessage:
    """Make a message of text, which may have been read from the held `picture`."""
    # Rasa runs a message that begins with "/" as an intent, so none may begin with one.
    # Nor is a picture's text a command, and no command has the word that marks it.
    routed = ("> screenshot: " if picture else "> ") + text.strip()[:ROUTED_CHARACTERS]
    return {
        "message": routed,
        "metadata": {"text": text, "language": spoken(language), "picture": picture},
    }


def spoken(language: str | None) -> str:
    return language if language in ("zh", TRADITIONAL) else "en"


def as_intent(intent: str, message: RasaMessage) -> RasaMessage:
    return message | {"message": f"/{intent}"}


def pressed(payload: str, site: str) -> RasaMessage:
    if not (button := _BUTTON.fullmatch(payload)):
        raise InputError("button is not the payload of a button from an earlier reply")
    metadata = {**button.groupdict(""), "site": site}
    return {"message": f"/{_BUTTON_INTENTS[button['button']]}", "metadata": metadata}


def stores(payload: str) -> bool:
    """Whether it is a button that saves a reader's message."""
    return _BUTTON_INTENTS.get(payload.partition(":")[0]) in ("share", "report")
