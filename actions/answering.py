"""Answer a question, or a call for help."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimlight.chat.answers import topics
from claimlight.chat.button_replies import no_answer_reply
from claimlight.chat.check_request import claim_in
from claimlight.chat.lead import lead_of
from claimlight.chat.replies import answer_reply
from claimlight.chat.reply_types import Reply
from claimlight.checker import Checker
from claimlight.library.entry import BY_EDITOR
from claimlight.results import Evidence

from .base import Replying
from .checking import card, choices
from .turn import Turn


class AdviseCare(Replying):
    """Give urgent advice. A separate action, so that it does not depend on the library."""

    action = "action_advise_care"

    def replies(self, turn: Turn) -> Sequence[Reply]:
        false_alarm = turn.remember(claim_in(turn.text)).button("why", "only_forwarded")
        turn.answered = "emergency"
        return [answer_reply(topics()[turn.answered], turn.language, false_alarm)]


@dataclass
class CiteFactCheck(Replying):
    """Cite a fact-check after urgent advice, as the message may hold a myth after all."""

    action = "action_cite_fact_check"
    checker: Checker

    def replies(self, turn: Turn) -> Sequence[Reply]:
        check = self.checker.check(claim_in(turn.text))
        cited = lead_of(check).evidence
        # Under urgent advice, a confirmation would read as "all is well".
        confirms = check.verdict == "real" or (cited and cited.rating == "true")
        if not cited or (confirms and check.verdict != "fake"):
            return []
        checked = tuple(claim for claim in check.claims if claim.basis == "fact_check")
        return [card(replace(check, claims=checked), turn)]


@dataclass
class AnswerQuestion(Replying):
    """Answer with a fact-check, the topic's answer, both, or "I have no answer"."""

    action = "action_answer"
    checker: Checker

    def replies(self, turn: Turn) -> Sequence[Reply]:
        check = self.checker.check(claim_in(turn.text))
        # Scams and rumours often open with a question.
        has_no_answer = not turn.topic and (check.obstacle or check.signs)
        if check.scam or check.obstacle == "other_language" or has_no_answer:
            return [card(check, turn)]
        cited = lead_of(check).evidence
        if turn.topic:
            turn.answered = turn.topic
            answer = answer_reply(topics()[turn.topic], turn.language)
            # An open question meets any claim on its subject, and takes no side on it.
            fits = cited and (check.verdict != "unsure" or _bears_on_a_question(cited))
            return [card(check, turn), answer] if fits else [answer]
        if cited:
            return [card(check, turn)]
        question = turn.remember(check.text)
        buttons = [*choices(check, question), question.button("ask")]
        return [no_answer_reply(check, turn.language, *buttons)]


def _bears_on_a_question(cited: Evidence) -> bool:
    is_disputed = cited.rating in ("mixed", "unproven") and cited.stance != "related"
    return is_disputed or cited.origin == BY_EDITOR
