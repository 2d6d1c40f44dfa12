"""What Rasa is sent. It routes on `message`, and the actions read `metadata`."""

from typing import Any

import regex

from claimlight.chat.phrases import TRADITIONAL
from claimlight.errors import InputError

RasaMessage = dict[str, Any]

# Longer than any command, so Rasa's routing loses nothing; the actions get the whole text.
ROUTED_CHARACTERS = 200

_BUTTON_INTENTS = {
    "why": "why",
    "probe": "probe",
    "share": "share",
    "wrong": "report",
    "ask": "report",
    "none": "choose",
    "choose": "choose",
}
_BUTTON = regex.compile(
    r"(?P<button>\L<kinds>):(?P<check_id>[0-9a-f]{16})(?::(?P<entry_id>[0-9]{1,20}))?",
    kinds=_BUTTON_INTENTS,
)


def typed(text: str, language: str | None = None) -> RasaMessage:
    spoken = language if language in ("zh", TRADITIONAL) else "en"
    # Rasa runs a message that begins with "/" as an intent, so none may begin with one.
    routed = "> " + text.strip()[:ROUTED_CHARACTERS]
    return {"message": routed, "metadata": {"text": text, "language": spoken}}


def pressed(payload: str, site: str) -> RasaMessage:
    if not (button := _BUTTON.fullmatch(payload)):
        raise InputError("button is not the payload of a button from an earlier reply")
    metadata = {**button.groupdict(""), "site": site}
    return {"message": f"/{_BUTTON_INTENTS[button['button']]}", "metadata": metadata}
