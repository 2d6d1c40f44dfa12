"""Choose what a card says first: the fact-checked claim, and how the message stands to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from claimlight.results import Check, Claim, Evidence, Paraphrase, Verdict, evidence_of

# How a header looks. `myth` and `fact` rate the quoted claim, and do not judge the message.
Tone = Verdict | Literal["myth", "fact"]

# The most pressing first.
_CASES = (
    *("false_agrees", "true_disagrees", "conflict", "false_related", "false_disagrees"),
    *("mixed", "unproven", "true_related", "true_agrees", "unrated"),
)
_FAKE, _REAL = {"false_agrees", "true_disagrees"}, {"false_disagrees", "true_agrees"}


@dataclass(frozen=True)
class Lead:
    """What a card says first. `case` keys its phrases; `evidence` is the sure match it quotes."""

    case: str
    tone: Tone
    evidence: Evidence | None = None


def lead_of(judged: Check | Claim) -> Lead:
    claims = judged.claims if isinstance(judged, Check) else (judged,)
    matches = [match for claim in claims for match in _sure_matches(claim)]
    if not matches:
        return _unmatched(judged, claims)
    case, evidence = min(matches, key=lambda match: _CASES.index(match[0]))
    is_myth = case in ("false_related", "false_disagrees")
    if outcome_key(judged) == "fake" and not case.startswith("false"):
        return Lead("fake", "fake")
    if case in _REAL and outcome_key(judged) != "checked_real":
        case += "_and_more"
    return Lead(case, "myth" if is_myth else judged.verdict, evidence)


def outcome_key(judged: Check | Claim | Paraphrase) -> str:
    """The key under which the phrases for a bare verdict stand."""
    if isinstance(judged, Check) and judged.obstacle:
        return judged.obstacle
    return f"checked_{judged.verdict}" if judged.basis == "fact_check" else str(judged.verdict)


def possible_matches(check: Check) -> list[Evidence]:
    return [one for one in evidence_of(check) if one.match == "possible"]


def relation(evidence: Evidence) -> str:
    """Return the stance, `unclear` or `possible`. Without `match`, `related` is another claim."""
    if evidence.match == "possible":
        return "possible"
    return "unclear" if evidence.match and evidence.stance == "related" else evidence.stance


def _unmatched(judged: Check | Claim, claims: Sequence[Claim]) -> Lead:
    if any(one.match == "possible" for claim in claims for one in claim.evidence):
        return Lead("possible", judged.verdict)
    if isinstance(judged, Check) and judged.scam:
        return Lead("scam", "fake")
    if isinstance(judged, Check) and judged.signs and judged.verdict != "fake":
        return Lead("signs", "unsure")
    return Lead(outcome_key(judged), judged.verdict)


def _sure_matches(claim: Claim) -> list[tuple[str, Evidence]]:
    sure = [one for one in claim.evidence if relation(one) not in ("possible", "related")]
    matches = [(_case(one), one) for one in sure]
    if claim.verdict == "real":
        return [match for match in matches if match[0] not in _FAKE]
    true = {one.claim.casefold() for one in sure if one.rating == "true"}
    for case, one in matches if claim.verdict == "unsure" else ():
        if case in _FAKE or (one.rating == "false" and one.claim.casefold() in true):
            return [("conflict", one)]
    return matches


def _case(evidence: Evidence) -> str:
    rating = evidence.rating
    return f"{rating}_{evidence.stance}" if rating in ("true", "false") else rating
