"""Probe the verdict that a reader got: attack what decided it, then ask the whole Checker."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from claimlight.inference.vocabulary import MASK
from claimlight.matching.cross_encoders import ClaimQuery
from claimlight.matching.finder import Finder
from claimlight.matching.message import Message
from claimlight.pipeline import Pipeline
from claimlight.probe.constraints import Entailment, WithinClaim
from claimlight.probe.generators import Generator
from claimlight.probe.limits import Limits
from claimlight.probe.search import Search
from claimlight.probe.victims import Scores
from claimlight.results import Aimed, Check, Claim, Limit, Outcome, Paraphrase, Probe
from claimlight.text.words import Span, hull

# With fewer, a verdict that stays has hardly been tested.
FEWEST_REWORDINGS = 6


def probe_verdict(
    check: Check, pipeline: Pipeline, generator: Generator, entailment: Entailment, limits: Limits
) -> Probe:
    """Attack what decided a check's verdict.

    The Probe's labels are verdicts, and its probabilities the support of what was aimed at.
    """
    aim = aim_at(check, pipeline)
    search = Search(check.text, aim, replace(limits, share=1))
    found = search.run(generator, WithinClaim(entailment, aim.spans))
    checks = pipeline.check_all([one.text for one in found.paraphrases])
    paraphrases = [
        Paraphrase(
            one.text,
            own.verdict,
            _support(one),
            one.edits,
            own.verdict,
            own.basis,
            own.fake_probability,
        )
        for one, own in zip(found.paraphrases, checks, strict=True)
    ]
    paraphrases.sort(key=lambda one: one.verdict == check.verdict)
    flipped = any(one.verdict != check.verdict for one in paraphrases)
    too_few: Limit | None = "few_candidates" if search.rewordings < FEWEST_REWORDINGS else None
    limit = None if flipped else found.limit or too_few
    outcome: Outcome = "flipped" if flipped else "inconclusive" if limit else "held"
    return replace(
        found,
        label=check.verdict,
        probability=_support(found),
        outcome=outcome,
        paraphrases=tuple(paraphrases),
        limit=limit,
        verdict=check.verdict,
        basis=check.basis,
        fake_probability=check.fake_probability,
        aimed_at=aim.at,
    )


def _support(scored: Probe | Paraphrase) -> float:
    return round(2 * scored.probability - 1, 4)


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
    """Aim at the matcher's score for a claim. None if its fact-check has just been removed."""
    message, span = Message(check.text), (claim.start, claim.end)
    nearest = (
        one for one in finder.search.candidates(message) if one.entry.id == claim.evidence[0].id
    )
    if not (candidate := next(nearest, None)):
        return None
    question = [ClaimQuery(candidate.wording, span)]
    (match,) = finder.matcher(message, question)
    pieces = [piece for piece in match.pieces if claim.start <= piece[0] < claim.end]

    def support(texts: list[str]) -> list[float]:
        return [finder.matcher(Message(text), question)[0].score for text in texts]

    return Aim("match", [hull(pieces or [span])], support)
