"""Put a check into words, as the Reply objects of the chat API."""

from typing import TYPE_CHECKING

from claimlight.chat.phrases import lines, phrases
from claimlight.chat.reply_types import AnswerReply, Button, CheckReply, ClaimWording, TextReply
from claimlight.library.entry import BY_EDITOR
from claimlight.results import Check, Claim, Paraphrase, evidence_of
from claimlight.text.language import detect_language
from claimlight.verdicts import LEANS_FAKE

if TYPE_CHECKING:
    from claimlight.chat.answers import Topic

WORDS_NAMED = 5


def reply_language(text: str, otherwise: str = "en") -> str:
    language = detect_language(text)
    return otherwise if language == "other" else language


def phrase_reply(name: str, language: str, *buttons: Button) -> TextReply:
    return TextReply(text=phrases(language)[name], language=language, buttons=buttons)


def check_reply(check: Check, language: str, *buttons: Button) -> CheckReply:
    say = phrases(language)
    outcome = outcome_key(check)
    headline, advice = say["headline"][outcome], say["advice"][outcome]
    if outcome == "unsure" and check.fake_probability >= LEANS_FAKE and not _is_debated(check):
        advice = say["advice"]["leans_fake"]
    opening = say["headline_format"].format(headline=headline, advice=advice)
    caveat = _caveat(check, language)
    return CheckReply(
        text=lines(opening, *_grounds(check, language), caveat),
        language=language,
        buttons=buttons,
        check=check,
        headline=headline,
        advice=advice,
        caveat=caveat,
        claims=tuple(
            ClaimWording(check.text[claim.start : claim.end], say["headline"][outcome_key(claim)])
            for claim in check.claims
        ),
    )


def why_reply(check: Check, language: str) -> TextReply:
    template = phrases(language)["why"][outcome_key(check)]
    reason = template.format(score=wording_score(check.fake_probability))
    text = lines(reason, *_grounds(check, language), _caveat(check, language))
    return TextReply(text=text, language=language)


def answer_reply(topic: "Topic", language: str) -> AnswerReply:
    answer, caveat = topic.answer[language], phrases(language)["answer_caveat"]
    return AnswerReply(
        text=lines(answer, _source(topic.publisher, topic.url, topic.date), caveat),
        language=language,
        topic=topic.name,
        answer=answer,
        publisher=topic.publisher,
        url=topic.url,
        date=topic.date,
        caveat=caveat,
    )


def cites_editors(check: Check) -> bool:
    return any(evidence.origin == BY_EDITOR for evidence in evidence_of(check))


def wording_score(fake_probability: float) -> int:
    return int(fake_probability * 100 + 0.5)


def suspect_words(check: Check) -> list[str]:
    """The strongest first."""
    ranked = sorted(check.segments, key=lambda segment: -segment.weight)
    return list(dict.fromkeys(segment.text for segment in ranked if segment.weight))[:WORDS_NAMED]


def outcome_key(judged: Check | Claim | Paraphrase) -> str:
    """The key under which the phrases for a verdict stand."""
    if isinstance(judged, Check) and judged.obstacle:
        return judged.obstacle
    return f"checked_{judged.verdict}" if judged.basis == "fact_check" else str(judged.verdict)


def _is_debated(check: Check) -> bool:
    """A debunk scores like the myth that it quotes, so its score is no lean."""
    return any(one.stance != "related" for one in evidence_of(check))


def _grounds(check: Check, language: str) -> list[str]:
    """Each claim that has fact-checks, with them; then the marked words."""
    say = phrases(language)
    grounds = []
    for claim in check.claims:
        if claim.evidence and len(check.claims) > 1:
            text, headline = (
                check.text[claim.start : claim.end],
                say["headline"][outcome_key(claim)],
            )
            grounds.append(say["claim_format"].format(text=text, headline=headline))
        for one in claim.evidence:
            rating = say["rating"][one.rating]
            grounds.append(say["stance"][one.stance].format(claim=one.claim, rating=rating))
            grounds += [one.explanation, _source(one.publisher, one.url, one.date)]
    if quoted := [say["quote"].format(word=word) for word in suspect_words(check)]:
        grounds.append(say["suspect_words"].format(words=say["separator"].join(quoted)))
    return grounds


def _source(publisher: str, url: str, date: str | None) -> str:
    return " · ".join(filter(None, [publisher, date, url]))


def _caveat(check: Check, language: str) -> str:
    say = phrases(language)
    evidence = evidence_of(check)
    caveats = []
    if check.basis == "classifier":
        caveats += [say["none_decides" if evidence else "none_found"], say["caveat"]]
    if any(one.origin == "model-written" for one in evidence):
        caveats.append(say["model_written"])
    if cites_editors(check):
        caveats.append(say["by_editor"])
    if check.unverified:
        caveats.append(say["unverified"].format(count=check.unverified))
    return say["space"].join(caveats)
