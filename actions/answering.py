"""Answer a question, or a call for help."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimlight.chat.answers import topics
from claimlight.chat.check_request import claim_in
from claimlight.chat.choice_reply import no_answer_reply
from claimlight.chat.lead import lead_of
from claimlight.chat.replies import answer_reply
from claimlight.chat.reply_types import Reply
from claimlight.checker import Checker
from claimlight.library.entry import BY_EDITOR

from .base import Replying
from .checking import card, choices
from .turn import Turn


class AdviseCare(Replying):
    """An action of its own, so that the advice does not depend on the library."""

    action = "action_advise_care"

    def replies(self, turn: Turn) -> Sequence[Reply]:
        turn.answered = "emergency"
        return [answer_reply(topics()[turn.answered], turn.language)]


@dataclass
class CiteFactCheck(Replying):
    """After urgent advice, as the message may hold a first-aid myth, or be a rumour after all."""

    action = "action_cite_fact_check"
    checker: Checker

    def replies(self, turn: Turn) -> Sequence[Reply]:
        check = self.checker.check(claim_in(turn.text))
        cited = lead_of(check).evidence
        # Under urgent advice, a confirmation would read as "all is well".
        warns = cited and cited.rating != "true" and check.verdict != "real"
        return [card(check, turn)] if warns else []


@dataclass
class AnswerQuestion(Replying):
    """With its fact-check, its topic's answer, both, or "I have no answer"."""

    action = "action_answer"
    checker: Checker

    def replies(self, turn: Turn) -> Sequence[Reply]:
        check = self.checker.check(claim_in(turn.text))
        if check.obstacle == "other_language" or (check.obstacle and not turn.topic):
            return [card(check, turn)]
        cited = lead_of(check).evidence
        if turn.topic:
            turn.answered = turn.topic
            answer = answer_reply(topics()[turn.topic], turn.language)
            # An open question meets any claim on its subject, and takes no side on it.
            fits = cited and (check.verdict != "unsure" or cited.origin == BY_EDITOR)
            return [card(check, turn), answer] if fits else [answer]
        if cited:
            return [card(check, turn)]
        question = turn.remember(check.text, is_aside=True)
        buttons = [*choices(check, question), question.button("ask")]
        return [no_answer_reply(check, turn.language, *buttons)]
