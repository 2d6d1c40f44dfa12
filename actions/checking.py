"""Check a message, explain the verdict and test it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from claimlight.chat.answers import topics
from claimlight.chat.button_replies import chosen_reply, none_chosen_reply
from claimlight.chat.check_request import claim_in
from claimlight.chat.lead import possible_matches
from claimlight.chat.probe_reply import probe_reply
from claimlight.chat.replies import (
    check_reply,
    localised,
    phrase_reply,
    reply_language,
    source_reply,
    why_reply,
)
from claimlight.chat.reply_types import Button, Reply
from claimlight.checker import Checker
from claimlight.errors import BusyError, ClaimlightError
from claimlight.results import Check, evidence_of
from claimlight.server.prober import Prober, StillLoadingError

from .base import AboutACheck, Replying
from .turn import CheckedMessage, Turn


class SmallTalk(Replying):
    """Says the phrase that is named like the intent."""

    action = "action_small_talk"

    def replies(self, turn: Turn) -> Sequence[Reply]:
        return [phrase_reply(turn.intent, turn.language)]


@dataclass
class CheckMessage(Replying):
    action = "action_check"
    checker: Checker

    def replies(self, turn: Turn) -> Sequence[Reply]:
        claim = claim_in(turn.text)
        # Someone who asks in one language about a claim in the other reads the first.
        turn.language = reply_language(turn.text.replace(claim, " "), turn.language)
        return [card(self.checker.check(claim), turn)]


@dataclass
class Choose(AboutACheck):
    """Show the fact-check that the reader picked, unless it is no longer among the matches."""

    action, without_a_check = "action_choose", "expired"
    checker: Checker

    def reply(self, message: CheckedMessage, turn: Turn) -> Reply:
        check = self.checker.check(message.text)
        if turn.button == "none":
            return none_chosen_reply(check, turn.language, message.button("ask"))
        for evidence in evidence_of(localised(check, turn.language)):
            if str(evidence.id) == turn.entry_id:
                return chosen_reply(evidence, turn.language)
        return phrase_reply("expired", turn.language)


@dataclass
class Explain(AboutACheck):
    action, without_a_check = "action_explain", "nothing_checked"
    checker: Checker

    def replies(self, turn: Turn) -> Sequence[Reply]:
        if turn.answered and not turn.button:
            return [source_reply(topics()[turn.answered], turn.language)]
        return super().replies(turn)

    def reply(self, message: CheckedMessage, turn: Turn) -> Reply:
        return why_reply(message.shown() or self.checker.check(message.text), turn.language)


@dataclass
class ProbeVerdict(AboutACheck):
    action, without_a_check = "action_probe", "nothing_to_probe"
    prober: Prober

    def reply(self, message: CheckedMessage, turn: Turn) -> Reply:
        try:
            return probe_reply(self.prober.probe(message.text, client=turn.client), turn.language)
        except StillLoadingError:
            return phrase_reply("probe_loading", turn.language)
        except BusyError:
            return phrase_reply("probe_busy", turn.language)
        except ClaimlightError as error:
            logging.getLogger(__name__).error("%s", error)
            return phrase_reply("probe_failed", turn.language)


def card(check: Check, turn: Turn) -> Reply:
    """Make a check's reply with its buttons, and remember the check for them and for "why?"."""
    message = turn.remember(check.text, check, _is_small_talk(check))
    options = choices(check, message)
    offers = [*(["none"] if options else []), *_offers(check)]
    return check_reply(check, turn.language, *options, *map(message.button, offers))


def choices(check: Check, message: CheckedMessage) -> list[Button]:
    possible = possible_matches(localised(check, message.language))
    return [message.choice(*one) for one in enumerate(possible, 1)]


def _offers(check: Check) -> list[str]:
    """Name the buttons that suit a check.

    A single word has no verdict to act on, and small talk none to share. Editors can open a link.
    """
    if check.obstacle:
        return {"other_language": ["wrong", "ask"], "link_only": ["ask"]}.get(check.obstacle, [])
    if _is_small_talk(check):
        return ["why", "probe", "wrong"]
    is_decided = check.verdict in ("fake", "real")
    return ["why", "probe", "share", "wrong", *([] if is_decided else ["ask"])]


def _is_small_talk(check: Check) -> bool:
    return check.verdict == "no_claim" and not check.signs and check.obstacle != "link_only"
