"""Probe the verdict that a reader got: attack what decided it, then ask the whole Checker."""

from dataclasses import replace

from claimlight.pipeline import Pipeline
from claimlight.probe.aim import aim_at
from claimlight.probe.constraints import WithinClaim
from claimlight.probe.generators import Generator
from claimlight.probe.limits import Limits
from claimlight.probe.search import Search
from claimlight.results import Check, Limit, Outcome, Paraphrase, Probe

# With fewer, a verdict that stays has hardly been tested.
FEWEST_REWORDINGS = 6


def probe_verdict(check: Check, pipeline: Pipeline, generator: Generator, limits: Limits) -> Probe:
    """Its labels are verdicts, and its probabilities the support of what was aimed at."""
    aim = aim_at(check, pipeline)
    search = Search(check.text, aim, replace(limits, share=1))
    found = search.run(generator, WithinClaim(aim.spans))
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
