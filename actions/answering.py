"""Answer a question, or a call for help."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimlight.chat.answers import topics
from claimlight.chat.check_request import claim_in
from claimlight.chat.choice_reply import no_answer_reply
from claimlight.chat.replies import answer_reply
from claimlight.chat.reply_types import Reply
from claimlight.checker import Checker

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
        return [card(check, turn)] if check.basis == "fact_check" else []


@dataclass
class AnswerQuestion(Replying):
    """With its fact-check, its topic's answer, both, or "I have no answer"."""

    action = "action_answer"
    checker: Checker

    def replies(self, turn: Turn) -> Sequence[Reply]:
        check = self.checker.check(claim_in(turn.text))
        if check.obstacle == "other_language" or (check.obstacle and not turn.topic):
            return [card(check, turn)]
        replies: list[Reply] = [card(check, turn)] if check.basis == "fact_check" else []
        if turn.topic:
            turn.answered = "" if replies else turn.topic
            return [*replies, answer_reply(topics()[turn.topic], turn.language)]
        if replies:
            return replies
        question = turn.remember(check.text, is_aside=True)
        buttons = [*choices(check, question), question.button("ask")]
        return [no_answer_reply(check, turn.language, *buttons)]
