"""Decide what a typed message gets: urgent advice, an answer to its question, or a check."""

from dataclasses import dataclass

from claimlight.chat.answers import LONGEST_QUESTION, Answers, Topic, is_about_covid
from claimlight.chat.emergency import describes_emergency
from claimlight.chat.request import claim_in
from claimlight.checker import Checker
from claimlight.evidence.embedder import shared_embedder
from claimlight.library.entry import BY_EDITOR
from claimlight.results import Check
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
        claim = claim_in(message)
        check = self._checker.check(claim)
        text, is_short = plain(claim), len(claim) <= LONGEST_QUESTION
        if describes_emergency(text):
            # A forwarded rumour may name such signs too, and still needs its verdict.
            needs_verdict = check.basis == "fact_check" or check.verdict == "fake" or not is_short
            return Response(self._answers.topics["emergency"], check if needs_verdict else None)
        # "Does garlic cure COVID?" is a question, but its fact-check is the best answer.
        refuted = (check.verdict, check.basis) == ("fake", "fact_check")
        evidence = [one for claim in check.claims for one in claim.evidence]
        answered = check.basis == "fact_check" and any(one.origin == BY_EDITOR for one in evidence)
        wants_check = claim != message and not message.lstrip().startswith(("请问", "請問"))
        if refuted or answered or wants_check or check.obstacle or not (is_short and _asks(claim)):
            return Response(check=check)
        if topic := self._answers.find(text):
            return Response(topic)
        return Response() if is_about_covid(text) and not evidence else Response(check=check)


def _asks(message: str) -> bool:
    sentences = (plain(message[start:end]) for start, end in sentence_spans(message))
    return any(map(may_be_question, sentences))
