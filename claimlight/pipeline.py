"""A message's way to its verdict, step by step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from claimlight.deadline import stop_if_late
from claimlight.matching.copies import is_same
from claimlight.matching.message import Message
from claimlight.policy import (
    Ruling,
    Thresholds,
    combine,
    confident_signs,
    is_a_claim,
    is_editors_doubt,
    judge_wording,
    rule,
    without_upheld_promises,
)
from claimlight.results import (
    Basis,
    Check,
    Claim,
    Evidence,
    Language,
    Segment,
    Sign,
    Stance,
    Verdict,
)
from claimlight.text.language import detect_language
from claimlight.text.validation import find_obstacle
from claimlight.text.words import overlaps
from claimlight.wording.highlights import highlight_claims
from claimlight.wording.scores import TokenScores

if TYPE_CHECKING:
    from claimlight.library.entry import FactCheck
    from claimlight.matching import cross_encoders
    from claimlight.matching.finder import Finder
    from claimlight.wording.classifier import Classifier
    from claimlight.wording.tagger import Tagger

Highlight = Literal["pooling", "vote"]


@dataclass(frozen=True)
class Pipeline:
    """Runs the models on messages and builds their Checks. With no finder, only wording counts."""

    classifier: "Classifier"
    tagger: "Tagger"
    finder: "Finder | None"
    thresholds: Mapping[str, float]

    def version(self) -> int:
        """Take up any change to the library, and return a number that changes when it does."""
        return self.finder.search.refresh() if self.finder else 0

    def check_all(self, texts: Sequence[str], highlight: Highlight = "pooling") -> list[Check]:
        messages = [Message(text) for text in texts]
        written = [message.written for message in messages]
        read = zip(messages, self.classifier.read_all(written), strict=True)
        return [self._check(*one, highlight) for one in read]

    def opposes(self, text: str, claim: str) -> bool:
        stance = self._stance(text, claim)
        # A question is no denial, but its answer would be reversed all the same.
        return stance.about * (1 - stance.passes) >= 0.5

    def repeats(self, text: str, claim: str) -> bool:
        stance = self._stance(text, claim)
        return stance.about * stance.passes >= 0.5

    def _stance(self, text: str, claim: str) -> "cross_encoders.Stance":
        from claimlight.matching.cross_encoders import ClaimQuery
        from claimlight.matching.finder import VERBATIM

        message = Message(text)
        if not self.finder or is_same(message, Message(claim)):
            return VERBATIM
        return self.finder.reader(message, [ClaimQuery(claim, message.span)])[0]

    def _check(self, message: Message, scores: TokenScores, highlight: Highlight) -> Check:
        stop_if_late()
        text, language = message.text, detect_language(message.written)
        probability = round(scores.fake_probability, 4)
        obstacle = find_obstacle(message.written, language)
        rulings, unread = [], 0
        if self.finder:
            has_a_claim = any(is_a_claim(scores.within(*span)) for span in message.chunks)
            findings = self.finder.find(message, not obstacle, is_small_talk=not has_a_claim)
            rulings = rule(findings.found, Thresholds.of(self.thresholds, language))
            unread = findings.unread
        if obstacle and not rulings:
            verdict: Verdict = "unsure" if obstacle == "other_language" else "no_claim"
            unmarked = (Segment(text, 0.0),)
            return Check(text, language, verdict, "none", probability, unmarked, (), obstacle)

        claims = [_checked_claim(ruling, scores, language) for ruling in rulings]
        signs: tuple[Sign, ...] = ()
        scam = False
        # The stance model has read all of a message that it vouches for.
        if not obstacle and combine(claims)[0] != "real":
            (tagging,) = self.tagger.read_all([message.written])
            signs, scam = confident_signs(tagging, self.tagger.thresholds, language)
            signs = without_upheld_promises(signs, claims)
            scam = scam and not any(map(is_editors_doubt, rulings))
            if scam:
                claims = _as_a_scam(claims, message, probability)
            else:
                claims += self._unchecked_claims(message, scores, rulings, language)
        claims.sort(key=lambda claim: claim.start)
        pieces = {one.span: one.cited[0][0].pieces for one in rulings if one.verdict or not scam}
        piece_scores = scores.votes if highlight == "vote" else scores.suspicion()
        segments = highlight_claims(text, claims, pieces, signs, scores, piece_scores)
        verdict, basis = combine(claims)
        judged = verdict, basis, probability, segments, tuple(claims)
        return Check(text, language, *judged, None, unread, signs, scam)

    def _unchecked_claims(
        self, message: Message, scores: TokenScores, rulings: Sequence[Ruling], language: Language
    ) -> list[Claim]:
        # A debunk is worded like the myth that it quotes, so beside a match wording shows nothing.
        whole = 0 if rulings else scores.fake_probability
        claims = []
        for span in message.chunks:
            sentence = scores.within(*span)
            score = sentence.fake_probability
            if is_a_claim(sentence) and not any(overlaps(span, ruling.span) for ruling in rulings):
                verdict = judge_wording(score, whole, self.classifier.settings.fake_above[language])
                claims.append(Claim(*span, verdict, "classifier", round(score, 4)))
        return claims


def _as_a_scam(checked: Sequence[Claim], message: Message, probability: float) -> list[Claim]:
    """Make the whole message one fake claim, unless a fact-check has already found it false."""
    fake = [claim for claim in checked if claim.verdict == "fake"]
    return fake or [Claim(*message.span, "fake", "classifier", probability)]


def _checked_claim(ruling: Ruling, scores: TokenScores, language: Language) -> Claim:
    evidence = tuple(
        as_evidence(finding.entry, stance, bool(ruling.verdict), language)
        for finding, stance in ruling.cited
    )
    basis: Basis = "fact_check" if ruling.verdict else "classifier"
    probability = round(scores.within(*ruling.span).fake_probability, 4)
    return Claim(*ruling.span, ruling.verdict or "unsure", basis, probability, evidence)


def as_evidence(entry: "FactCheck", stance: Stance, is_sure: bool, language: Language) -> Evidence:
    translated = entry.translated_claim and not entry.language.startswith(language)
    return Evidence(
        claim=entry.translated_claim if translated else entry.claim,
        rating=entry.rating,
        stance=stance,
        explanation=(translated and entry.translated_explanation) or entry.explanation,
        publisher=entry.publisher,
        url=entry.url,
        date=entry.date,
        original_rating=entry.original_rating,
        origin=entry.origin,
        id=entry.id,
        match="sure" if is_sure else "possible",
        category=entry.category,
    )
