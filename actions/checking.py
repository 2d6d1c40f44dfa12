"""Check a message, explain the verdict and test it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from claimlight.chat.check_request import claim_in
from claimlight.chat.choice_reply import chosen_reply, none_chosen_reply
from claimlight.chat.lead import possible_matches
from claimlight.chat.probe_reply import probe_reply
from claimlight.chat.replies import (
    answer_reply,
    check_reply,
    phrase_reply,
    reply_language,
    why_reply,
)
from claimlight.chat.reply_types import Button, Reply
from claimlight.chat.responder import Responder
from claimlight.checker import Checker
from claimlight.errors import BusyError, ClaimlightError
from claimlight.results import Check, evidence_of
from claimlight.services.prober import Prober, StillLoadingError

from .base import AboutACheck, Replying
from .turn import Remembered, Turn


class SmallTalk(Replying):
    """Says the phrase that is named like the intent."""

    action = "action_small_talk"

    def replies(self, turn: Turn) -> Sequence[Reply]:
        return [phrase_reply(turn.intent, turn.language)]


@dataclass
class CheckMessage(Replying):
    """Checks a message, or answers it if it is a question about COVID-19."""

    action = "action_check"
    responder: Responder

    def replies(self, turn: Turn) -> Sequence[Reply]:
        # Someone who asks in one language about a claim in the other reads the first.
        turn.language = reply_language(turn.text.replace(claim_in(turn.text), " "), turn.language)
        response = self.responder.respond(turn.text)
        replies: list[Reply] = []
        if response.topic:
            replies.append(answer_reply(response.topic, turn.language))
        if check := response.check:
            buttons = _buttons(check, turn.remember(check.text))
            replies.append(check_reply(check, turn.language, *buttons))
        return replies or [phrase_reply("no_answer", turn.language)]


@dataclass
class Choose(AboutACheck):
    """A fact-check that has been removed or outranked since it was offered has expired."""

    action, without_a_check = "action_choose", "expired"
    checker: Checker

    def reply(self, message: Remembered, turn: Turn) -> Reply:
        check = self.checker.check(message.text)
        if turn.button == "none":
            return none_chosen_reply(check, turn.language, message.button("ask"))
        for evidence in evidence_of(check):
            if str(evidence.id) == turn.entry_id:
                return chosen_reply(evidence, turn.language)
        return phrase_reply("expired", turn.language)


@dataclass
class Explain(AboutACheck):
    action, without_a_check = "action_explain", "nothing_checked"
    checker: Checker

    def reply(self, message: Remembered, turn: Turn) -> Reply:
        return why_reply(self.checker.check(message.text), turn.language)


@dataclass
class ProbeVerdict(AboutACheck):
    action, without_a_check = "action_probe", "nothing_to_probe"
    prober: Prober

    def reply(self, message: Remembered, turn: Turn) -> Reply:
        try:
            return probe_reply(self.prober.probe(message.text), turn.language)
        except StillLoadingError:
            return phrase_reply("probe_loading", turn.language)
        except BusyError:
            return phrase_reply("probe_busy", turn.language)
        except ClaimlightError as error:
            logging.getLogger(__name__).error("%s", error)
            return phrase_reply("probe_failed", turn.language)


def _buttons(check: Check, message: Remembered) -> list[Button]:
    choices = [message.choice(*one) for one in enumerate(possible_matches(check), 1)]
    return [*choices, *map(message.button, [*(["none"] if choices else []), *_offers(check)])]


def _offers(check: Check) -> list[str]:
    """A bare link or a single word has no verdict to act on."""
    if check.obstacle:
        return ["wrong", "ask"] if check.obstacle == "other_language" else []
    return ["why", "probe", "share", "wrong", *(["ask"] if check.verdict == "unsure" else [])]
