"""The one place where scores and ratings become verdicts. See docs/how-it-works.md."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from claimlight.results import Basis, Claim, Language, Rating, Sign, Stance, Verdict
from claimlight.text.words import Span, hull, overlaps

if TYPE_CHECKING:
    from claimlight.matching.finder import Finding
    from claimlight.wording.scores import TokenScores
    from claimlight.wording.tagger import Tagging

MOST_SHOWN = 3
LEANS_FAKE = 0.8


@dataclass(frozen=True)
class Thresholds:
    """The fitted cut-offs for one language.

    `sure` and `possible` are for a match, and `side` for a stance. `real` takes a side of `vouch`,
    and a chance of `no_more` that the message claims nothing else.
    """

    sure: float
    possible: float
    side: float
    vouch: float
    no_more: float

    @classmethod
    def of(cls, saved: Mapping[str, float], language: Language) -> "Thresholds":
        own = "zh" if language == "zh" else "en"
        of_stance = saved["side"], saved["vouch"], saved["no_more"]
        return cls(saved[f"sure_{own}"], saved[f"possible_{own}"], *of_stance)


@dataclass(frozen=True)
class Ruling:
    """What fact-checks make of one part of a message. With no verdict, they only may match."""

    span: Span
    verdict: Verdict | None
    cited: tuple[tuple["Finding", Stance], ...]


def rule(findings: Sequence["Finding"], limits: Thresholds) -> list[Ruling]:
    ranked = sorted(findings, key=lambda one: -one.confidence)
    shown = [one for one in ranked if one.confidence >= limits.possible]
    sure = [one for one in ranked if one.confidence >= limits.sure and not one.is_tentative]
    # The reader is asked rather than told "real" if the message may also pass on a myth, or if
    # the editors' later answer may be on the same claim.
    if any(_case(one, limits) == ("false", "agrees") for one in shown if one not in sure):
        sure = [one for one in sure if verdict_of(one, limits) != "real" or one.entry.is_by_editor]
    if standing := [
        one
        for one in sure
        if not _is_outranked(one, sure + shown if verdict_of(one, limits) == "real" else sure)
    ]:
        return [_weigh(group, limits) for group in _by_place(standing)]
    possible = shown[:MOST_SHOWN]
    cited: tuple = tuple((one, "related") for one in possible)
    return [Ruling(hull(one.span for one in possible), None, cited)] if possible else []


def stance_of(finding: "Finding", limits: Thresholds) -> Stance:
    if finding.stance.passes >= limits.side:
        return "agrees"
    return "disagrees" if finding.stance.refutes >= limits.side else "related"


def verdict_of(finding: "Finding", limits: Thresholds) -> Verdict | None:
    """Judge one sure match. None where it sides with the truth, but may claim more than that."""
    rating, stance = _case(finding, limits)
    if (rating, stance) in {("false", "agrees"), ("true", "disagrees")}:
        return "fake"
    if (rating, stance) in {("false", "disagrees"), ("true", "agrees")}:
        about, passes, refutes, more = finding.stance
        is_firm = about * max(passes, refutes) >= limits.vouch
        return "real" if is_firm and 1 - more >= limits.no_more else None
    return None if rating == "unrated" else "unsure"


def is_a_claim(sentence: "TokenScores") -> bool:
    return sentence.claim_probability >= 0.5 or sentence.fake_probability >= LEANS_FAKE


def judge_wording(sentence: float, message: float, fake_above: float) -> Verdict:
    """Judge by two fake probabilities. A calm lie is worded like the truth, so never `real`."""
    return "fake" if min(sentence, message) >= fake_above else "unsure"


def confident_signs(
    tagging: "Tagging", saved: Mapping[str, float], language: Language
) -> tuple[tuple[Sign, ...], bool]:
    """The signs that are sure enough to show, and whether the message is a likely scam."""
    signs = (sign for sign, score in tagging.phrases if score >= saved[f"sign_{language}"])
    return tuple(signs), tagging.scam_probability >= saved[f"scam_{language}"]


def is_upheld(claim: Claim) -> bool:
    """Whether it sides with every fact-check that it cites."""
    cases = {(one.rating, one.stance) for one in claim.evidence}
    return bool(cases) and cases <= {("true", "agrees"), ("false", "disagrees")}


def without_upheld_promises(signs: Sequence[Sign], claims: Sequence[Claim]) -> tuple[Sign, ...]:
    """Drop "too good to be true" from words that a fact-check bears out."""
    upheld = [(claim.start, claim.end) for claim in claims if is_upheld(claim)]
    return tuple(
        sign
        for sign in signs
        if sign.kind != "miracle"
        or not any(overlaps((sign.start, sign.end), one) for one in upheld)
    )


def is_editors_doubt(ruling: Ruling) -> bool:
    """Whether editors answered it and did not find it false, which outweighs a scam warning."""
    return ruling.verdict in ("unsure", "real") and ruling.cited[0][0].entry.is_by_editor


def combine(claims: Sequence[Claim]) -> tuple[Verdict, Basis]:
    """Give the message's verdict: one claim can make it fake, but only all can make it real."""
    for verdict in ("fake", "unsure", "real"):
        if bases := {claim.basis for claim in claims if claim.verdict == verdict}:
            return verdict, "fact_check" if "fact_check" in bases else "classifier"
    return "no_claim", "none"


def _case(finding: "Finding", limits: Thresholds) -> tuple[Rating, Stance]:
    return finding.entry.rating, stance_of(finding, limits)


def _is_outranked(finding: "Finding", others: Sequence["Finding"]) -> bool:
    """Whether a finding of higher rank covers most of the same words."""
    own = finding.extent
    higher = (one for one in others if one.entry.rank > finding.entry.rank)
    return any(len(own & one.extent) >= len(own) / 2 for one in higher)


def _is_disputed(findings: Sequence["Finding"]) -> bool:
    rated = {(one.entry.claim_key, one.entry.rating) for one in findings}
    return any((claim, "true") in rated for claim, rating in rated if rating == "false")


def _weigh(findings: Sequence["Finding"], limits: Thresholds) -> Ruling:
    # To deny a myth, one often uses the words of a truth on the same topic beside a "not".
    is_disputed = _is_disputed(findings)
    if _case(findings[0], limits) == ("false", "disagrees") and not is_disputed:
        findings = [one for one in findings if _case(one, limits) != ("true", "disagrees")]
    judged = [(one, verdict_of(one, limits)) for one in findings]
    verdicts = set() if is_disputed else {verdict for _, verdict in judged if verdict}
    # One desk's "false" beside another's "misleading" is no conflict.
    is_fake = "fake" in verdicts and "real" not in verdicts
    verdict: Verdict = "fake" if is_fake else "real" if verdicts == {"real"} else "unsure"
    # The best of each verdict is shown, and first the one that decides.
    order = [own for _, own in judged]
    shown = sorted(
        range(len(order)), key=lambda at: (order[at] in order[:at], order[at] != verdict)
    )
    cited = tuple((judged[at][0], stance_of(judged[at][0], limits)) for at in shown[:MOST_SHOWN])
    return Ruling(hull(one.span for one in findings), verdict, cited)


def _by_place(findings: Sequence["Finding"]) -> list[list["Finding"]]:
    """Group findings whose sentences overlap, as they are about one claim, keeping their order."""
    places: list[Span] = []
    for span in sorted(one.span for one in findings):
        places.append(hull([places.pop(), span]) if places and overlaps(places[-1], span) else span)
    return [[one for one in findings if overlaps(one.span, place)] for place in places]
