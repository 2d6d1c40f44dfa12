"""A message's way to its verdict, step by step."""

from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Literal

from claimlight.classifier.reading import Reading
from claimlight.highlights.weights import highlight_claims
from claimlight.results import Check, Claim, Language, Obstacle, Segment, Verdict
from claimlight.text.language import detect_language
from claimlight.text.message import Message
from claimlight.text.statements import Statement
from claimlight.verdicts import combine, find_obstacle, judge_claim, reads_as_claim

if TYPE_CHECKING:
    from claimlight.classifier.classifier import Classifier
    from claimlight.evidence.judge import Judge, NoLibrary, Ruling

Highlight = Literal["pooling", "vote"]


def check_messages(
    texts: Sequence[str], highlight: Highlight, classifier: "Classifier", judge: "Judge | NoLibrary"
) -> list[Check]:
    languages = list(map(detect_language, texts))
    obstacles = list(map(find_obstacle, texts, languages))
    readings = classifier.read_all(texts)
    rulings = judge.rule(list(map(_to_look_up, texts, obstacles)))
    return [
        _conclude(*message, classifier, highlight)
        for message in zip(texts, languages, obstacles, readings, rulings, strict=True)
    ]


def _to_look_up(text: str, obstacle: Obstacle | None) -> Message:
    """One in another language too, as an editor may have answered that very message."""
    return Message(text if obstacle in (None, "other_language") else "")


def _conclude(
    text: str,
    language: Language,
    obstacle: Obstacle | None,
    reading: Reading,
    rulings: Sequence["Ruling"],
    classifier: "Classifier",
    highlight: Highlight,
) -> Check:
    probability = round(reading.fake_probability, 4)
    if obstacle and not (rulings and all(ruling.recognised for ruling in rulings)):
        verdict: Verdict = "unsure" if obstacle == "other_language" else "no_claim"
        unmarked = (Segment(text, 0.0),)
        return Check(text, language, verdict, "none", probability, unmarked, (), obstacle)

    settings = classifier.settings
    judged = [judge_claim(ruling, reading, probability, settings, language) for ruling in rulings]
    claims = tuple(filter(None, judged))
    if combine(claims) == ("real", "fact_check"):
        left = [one.statement for one, claim in zip(rulings, judged, strict=True) if not claim]
        claims = tuple(
            sorted(claims + _overlooked(text, left, classifier), key=attrgetter("start"))
        )
    piece_scores = reading.votes if highlight == "vote" else reading.suspicion()
    segments = highlight_claims(text, claims, reading, piece_scores)
    unverified = sum(not ruling.compared for ruling in rulings)
    verdict, basis = combine(claims)
    return Check(text, language, verdict, basis, probability, segments, claims, None, unverified)


def _overlooked(
    text: str, left: Sequence[Statement], classifier: "Classifier"
) -> tuple[Claim, ...]:
    """Beside a plain fact, an accusation can pass for chat. So before a message is called true,
    each sentence that was left out is read alone."""
    readings = classifier.read_all([text[one.start : one.end] for one in left])
    return tuple(
        Claim(one.start, one.end, "unsure", "classifier", round(reading.fake_probability, 4))
        for one, reading in zip(left, readings, strict=True)
        if reads_as_claim(reading)
    )
