"""From fact-checks and scores to verdicts. Evidence goes first."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from claimlight.classifier.reading import Reading
from claimlight.classifier.settings import Settings
from claimlight.results import Basis, Claim, Evidence, Language, Verdict

if TYPE_CHECKING:
    from claimlight.evidence.judge import Ruling
    from claimlight.evidence.stance import Finding

LEANS_FAKE = 0.8


def judge_claim(
    ruling: "Ruling",
    reading: Reading,
    message_probability: float,
    settings: Settings,
    language: Language,
) -> Claim | None:
    """The verdict on one sentence of a message; None if it holds no claim."""
    statement = ruling.statement
    sentence = reading.within(statement.start, statement.end)
    takes_a_side = any(finding.stance != "related" for finding in ruling.findings)
    if not (takes_a_side or reads_as_claim(sentence)):
        return None
    basis: Basis = "fact_check" if ruling.verdict else "classifier"
    if ruling.verdict:
        verdict = ruling.verdict
    elif statement.denied or takes_a_side:
        # A debunk is worded like the myth that it quotes, so its wording shows nothing.
        verdict = "unsure"
    else:
        verdict = judge_wording(sentence, message_probability, settings)
    evidence = tuple(_evidence(finding, language) for finding in ruling.findings)
    probability = round(sentence.fake_probability, 4)
    return Claim(statement.start, statement.end, verdict, basis, probability, evidence)


def reads_as_claim(sentence: Reading) -> bool:
    return sentence.claim_probability >= 0.5 or sentence.fake_probability >= LEANS_FAKE


def judge_wording(sentence: Reading, message_probability: float, settings: Settings) -> Verdict:
    """Fake where the sentence and the whole message both score so. A calm lie is worded like the
    truth, so wording never shows that a sentence is real."""
    is_fake = min(sentence.fake_probability, message_probability) >= settings.fake_above
    return "fake" if is_fake else "unsure"


def combine(claims: Sequence[Claim]) -> tuple[Verdict, Basis]:
    """One fact-check can show a message fake, but only all of them together can show it real."""
    verdicts = {claim.verdict for claim in claims}
    if not verdicts:
        return "no_claim", "none"
    verdict: Verdict = (
        "fake" if "fake" in verdicts else "unsure" if "unsure" in verdicts else "real"
    )
    checked = [claim.basis == "fact_check" for claim in claims if claim.verdict == verdict]
    rests_on_evidence = all(checked) if verdict == "real" else any(checked)
    return verdict, "fact_check" if rests_on_evidence else "classifier"


def _evidence(finding: "Finding", language: Language) -> Evidence:
    entry = finding.match.entry
    translated = entry.translated_claim and not entry.language.startswith(language)
    return Evidence(
        claim=entry.translated_claim if translated else entry.claim,
        rating=entry.rating,
        stance=finding.stance,
        explanation=(translated and entry.translated_explanation) or entry.explanation,
        publisher=entry.publisher,
        url=entry.url,
        date=entry.date,
        original_rating=entry.original_rating,
        origin=entry.origin,
        id=entry.id,
    )
