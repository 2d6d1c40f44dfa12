"""A message's way to its verdict, step by step."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from claimlight.classifier.reading import Reading
from claimlight.highlights.weights import highlight_claims
from claimlight.results import Check, Claim, Language, Segment, Verdict
from claimlight.text.language import detect_language
from claimlight.text.message import Message
from claimlight.text.obstacles import find_obstacle
from claimlight.verdicts import combine, judge_claim, reads_as_claim

if TYPE_CHECKING:
    from claimlight.classifier.classifier import Classifier
    from claimlight.evidence.judge import Judge, NoLibrary, Ruling

Highlight = Literal["pooling", "vote"]


def check_messages(
    texts: Sequence[str], highlight: Highlight, classifier: "Classifier", judge: "Judge | NoLibrary"
) -> list[Check]:
    readings = classifier.read_all(texts)
    all_rulings = judge.rule([Message(text) for text in texts])
    return [
        _check(text, reading, rulings, classifier, highlight)
        for text, reading, rulings in zip(texts, readings, all_rulings, strict=True)
    ]


def _check(
    text: str,
    reading: Reading,
    rulings: Sequence["Ruling"],
    classifier: "Classifier",
    highlight: Highlight,
) -> Check:
    language, probability = detect_language(text), round(reading.fake_probability, 4)
    if obstacle := find_obstacle(text, language):
        rulings = _past_an_obstacle(rulings)
        if not rulings:
            verdict: Verdict = "unsure" if obstacle == "other_language" else "no_claim"
            unmarked = (Segment(text, 0.0),)
            return Check(text, language, verdict, "none", probability, unmarked, (), obstacle)

    claims = _claims(text, language, reading, rulings, classifier)
    piece_scores = reading.votes if highlight == "vote" else reading.suspicion()
    segments = highlight_claims(text, claims, reading, piece_scores)
    unverified = sum(not ruling.compared for ruling in rulings)
    verdict, basis = combine(claims)
    return Check(text, language, verdict, basis, probability, segments, claims, None, unverified)


def _past_an_obstacle(rulings: Sequence["Ruling"]) -> Sequence["Ruling"]:
    """No model is trusted here, but the message may repeat one that has been fact-checked."""
    if all(ruling.recognised for ruling in rulings):
        return rulings
    return [ruling for ruling in rulings if ruling.recognised and ruling.verdict == "fake"]


def _claims(
    text: str,
    language: Language,
    reading: Reading,
    rulings: Sequence["Ruling"],
    classifier: "Classifier",
) -> tuple[Claim, ...]:
    probability, settings = round(reading.fake_probability, 4), classifier.settings
    judged = [judge_claim(ruling, reading, probability, settings, language) for ruling in rulings]
    claims = [claim for claim in judged if claim]
    if combine(claims) == ("real", "fact_check"):
        # Beside a plain fact, an accusation can pass for chat. So each sentence that was left out
        # is read again alone; and a message that was checked whole vouches for no added one.
        left = [one.statement for one, claim in zip(rulings, judged, strict=True) if not claim]
        readings = classifier.read_all([text[one.start : one.end] for one in left])
        is_recognised = any(ruling.recognised for ruling in rulings)
        claims += [
            Claim(one.start, one.end, "unsure", "classifier", round(alone.fake_probability, 4))
            for one, alone in zip(left, readings, strict=True)
            if is_recognised or reads_as_claim(alone)
        ]
    return tuple(sorted(claims, key=lambda claim: claim.start))
