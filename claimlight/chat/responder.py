"""Decide what a typed message gets: urgent advice, an answer to its question, or a check."""

from dataclasses import dataclass, replace

from claimlight.chat.answers import LONGEST_QUESTION, Answers, Topic, is_about_covid
from claimlight.chat.check_request import claim_in
from claimlight.chat.emergency import describes_emergency
from claimlight.chat.lead import lead_of, possible_matches
from claimlight.chat.replies import cites_editors
from claimlight.checker import Checker
from claimlight.matching.embedder import shared_embedder
from claimlight.results import Check, evidence_of
from claimlight.text.questions import may_be_question
from claimlight.text.sentences import sentence_spans
from claimlight.text.terms import plain


@dataclass(frozen=True)
class Response:
    """With neither a topic nor a check, the bot says that it has no answer."""

    topic: Topic | None = None
    check: Check | None = None


class Responder:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._answers = Answers(shared_embedder())

    def respond(self, message: str) -> Response:
        asked = claim_in(message)
        check = self._checker.check(asked)
        text, is_short = plain(asked), len(asked) <= LONGEST_QUESTION
        if describes_emergency(plain(message)):
            # A forwarded rumour may name such signs too, and still needs its verdict.
            needs_verdict = check.basis == "fact_check" or check.verdict == "fake" or not is_short
            emergency = self._answers.topics["emergency"]
            return Response(emergency, _without_guesses(check) if needs_verdict else None)
        # 请问 opens any polite question, so it is no request for a check.
        wants_check = asked != message and not message.lstrip().startswith(("请问", "請問"))
        if wants_check or check.obstacle or _settles_it(check) or not (is_short and _asks(asked)):
            return Response(check=check)
        if topic := self._answers.find(text):
            return Response(topic)
        has_no_answer = is_about_covid(text) and not evidence_of(check)
        return Response() if has_no_answer else Response(check=check)


def _settles_it(check: Check) -> bool:
    """The best answer to "Does garlic cure COVID?" is its fact-check."""
    is_false = check.verdict == "fake" or lead_of(check).case == "false_related"
    return check.basis == "fact_check" and (is_false or cites_editors(check))


def _without_guesses(check: Check) -> Check:
    if not possible_matches(check):
        return check
    return replace(check, claims=tuple(replace(claim, evidence=()) for claim in check.claims))


def _asks(message: str) -> bool:
    sentences = (plain(message[start:end]) for start, end in sentence_spans(message))
    return any(map(may_be_question, sentences))
