"""Find what decided a verdict, and the words that it rests on."""

from collections.abc import Callable
from dataclasses import dataclass

from claimlight.matching.finder import Finder
from claimlight.matching.matcher import Question
from claimlight.matching.message import Message
from claimlight.pipeline import Pipeline
from claimlight.probe.victims import Scores
from claimlight.results import Aimed, Check, Claim
from claimlight.runtime.vocabulary import MASK
from claimlight.text.words import Span, hull


@dataclass(frozen=True)
class Aim:
    """A victim whose `support` for the verdict, from 0 to 1, is to be worn down.

    Its label never changes, as only the whole Checker can say that the verdict has.
    """

    at: Aimed
    spans: list[Span]
    support: Callable[[list[str]], list[float]]
    mask: str = MASK

    def __call__(self, texts: list[str]) -> list[Scores]:
        return [{"kept": (1 + one) / 2, "lost": (1 - one) / 2} for one in self.support(texts)]


def aim_at(check: Check, pipeline: Pipeline) -> Aim:
    deciding = [claim for claim in check.claims if claim.verdict == check.verdict]
    for claim in deciding:
        if (
            pipeline.finder
            and claim.evidence
            and (aim := _at_the_match(check, claim, pipeline.finder))
        ):
            return aim
    spans = [(claim.start, claim.end) for claim in deciding] or [(0, len(check.text))]

    def as_a_scam(texts: list[str]) -> list[float]:
        return [one.scam_probability for one in pipeline.tagger.read_all(texts)]

    def by_wording(texts: list[str]) -> list[float]:
        scores = (one.fake_probability for one in pipeline.classifier.read_all(texts))
        return [score if check.verdict == "fake" else 1 - score for score in scores]

    return Aim("scam", spans, as_a_scam) if check.scam else Aim("wording", spans, by_wording)


def _at_the_match(check: Check, claim: Claim, finder: Finder) -> Aim | None:
    """None if the fact-check has just been removed."""
    message, span = Message(check.text), (claim.start, claim.end)
    nearest = (
        one for one in finder.search.candidates(message) if one.entry.id == claim.evidence[0].id
    )
    if not (candidate := next(nearest, None)):
        return None
    question = [Question(candidate.wording, span)]
    (match,) = finder.matcher(message, question)
    pieces = [piece for piece in match.pieces if claim.start <= piece[0] < claim.end]

    def support(texts: list[str]) -> list[float]:
        return [finder.matcher(Message(text), question)[0].score for text in texts]

    return Aim("match", [hull(pieces or [span])], support)
