"""Translate between Rasa's conversation and the Checker.

Users' text reaches an action in the message's metadata and leaves it in `json_message`, the two
places where Rasa neither parses it, splits it nor runs it through a template.
"""

import logging
import secrets
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from claimlight.chat.probe_reply import probe_reply
from claimlight.chat.replies import (
    Reply,
    answer_reply,
    check_reply,
    phrase_reply,
    phrases,
    reply_language,
    why_reply,
)
from claimlight.chat.request import claim_in
from claimlight.chat.responder import Responder
from claimlight.checker import Checker
from claimlight.errors import BusyError, ClaimlightError
from claimlight.serving.prober import Prober, StillLoadingError

Events = list[dict[str, Any]]

CHECKS_REMEMBERED = 10


class SmallTalk(Action):
    """Says the phrase that is named like the intent."""

    def name(self) -> str:
        return "action_small_talk"

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> Events:
        language = _language(tracker)
        intent = tracker.latest_message["intent"]["name"]
        dispatcher.utter_message(json_message=phrase_reply(intent, language))
        return [SlotSet("language", language)]


class CheckMessage(Action):
    """Checks a message, or answers it if it is a question about COVID-19."""

    def __init__(self, responder: Responder) -> None:
        self.responder = responder

    def name(self) -> str:
        return "action_check"

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> Events:
        message = _metadata(tracker)["text"]
        # Someone who asks in one language about a claim in the other reads the first.
        language = reply_language(message.replace(claim_in(message), " "), _language(tracker))
        response = self.responder.respond(message)
        checks = _checks(tracker)
        if response.topic:
            dispatcher.utter_message(json_message=answer_reply(response.topic, language))
        if check := response.check:
            check_id = secrets.token_hex(8)
            reply = check_reply(check, language)
            if not check.obstacle:
                reply["buttons"] = [
                    {"title": phrases(language)[f"{kind}_button"], "payload": f"{kind}:{check_id}"}
                    for kind in ("why", "probe")
                ]
            dispatcher.utter_message(json_message=reply)
            checks = [*checks, {"id": check_id, "text": check.text, "language": language}]
        if not (response.topic or response.check):
            dispatcher.utter_message(json_message=phrase_reply("no_answer", language))
        return [SlotSet("checks", checks[-CHECKS_REMEMBERED:]), SlotSet("language", language)]


class AboutACheck(Action):
    """Acts on the last check, or on the one whose button was pressed."""

    without_a_check: str

    def reply(self, text: str, language: str) -> Reply:
        raise NotImplementedError

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> Events:
        language = _language(tracker)
        wanted = _metadata(tracker).get("check")
        checks = [check for check in _checks(tracker) if wanted in (None, check["id"])]
        if checks:
            language = checks[-1]["language"] if wanted else language
            reply = self.reply(checks[-1]["text"], language)
        else:
            reply = phrase_reply("expired" if wanted else self.without_a_check, language)
        dispatcher.utter_message(json_message=reply)
        return [SlotSet("language", language)]


class Explain(AboutACheck):
    without_a_check = "nothing_checked"

    def __init__(self, checker: Checker) -> None:
        self.checker = checker

    def name(self) -> str:
        return "action_explain"

    def reply(self, text: str, language: str) -> Reply:
        return why_reply(self.checker.check(text), language)


class ProbeVerdict(AboutACheck):
    without_a_check = "nothing_to_probe"

    def __init__(self, prober: Prober) -> None:
        self.prober = prober

    def name(self) -> str:
        return "action_probe"

    def reply(self, text: str, language: str) -> Reply:
        try:
            return probe_reply(self.prober.probe(text), language)
        except StillLoadingError:
            return phrase_reply("probe_loading", language)
        except BusyError:
            return phrase_reply("probe_busy", language)
        except ClaimlightError as error:
            logging.getLogger(__name__).error("%s", error)
            return phrase_reply("probe_failed", language)


def _metadata(tracker: Tracker) -> dict[str, Any]:
    return (tracker.get_last_event_for("user") or {}).get("metadata", {})


def _checks(tracker: Tracker) -> list[dict[str, str]]:
    return tracker.get_slot("checks") or []


def _language(tracker: Tracker) -> str:
    """The message's language or, for a button, an emoji or a link, the conversation's."""
    return reply_language(_metadata(tracker).get("text", ""), tracker.get_slot("language") or "en")
