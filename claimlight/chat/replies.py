"""Put a check into words, as the Reply objects of the chat API."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from claimlight.results import Check, Claim, Paraphrase
from claimlight.text.language import detect_language
from claimlight.verdicts import LEANS_FAKE

if TYPE_CHECKING:
    from claimlight.chat.answers import Topic

Reply = dict[str, Any]

WORDS_NAMED = 5


def reply_language(text: str, otherwise: str = "en") -> str:
    language = detect_language(text)
    return otherwise if language == "other" else language


def phrase_reply(name: str, language: str) -> Reply:
    return _text_reply(phrases(language)[name], language)


def check_reply(check: Check, language: str) -> Reply:
    say = phrases(language)
    outcome = outcome_key(check)
    headline, advice = say["headline"][outcome], say["advice"][outcome]
    if outcome == "unsure" and check.fake_probability >= LEANS_FAKE and not _is_debated(check):
        advice = say["advice"]["leans_fake"]
    opening = say["headline_format"].format(headline=headline, advice=advice)
    caveat = _caveat(check, language)
    return {
        "type": "check",
        "text": lines(opening, *_grounds(check, language), caveat),
        "language": language,
        "check": check.to_dict(),
        "headline": headline,
        "advice": advice,
        "caveat": caveat,
        "claims": [
            {
                "text": check.text[claim.start : claim.end],
                "headline": say["headline"][outcome_key(claim)],
            }
            for claim in check.claims
        ],
    }


def why_reply(check: Check, language: str) -> Reply:
    template = phrases(language)["why"][outcome_key(check)]
    reason = template.format(score=wording_score(check.fake_probability))
    text = lines(reason, *_grounds(check, language), _caveat(check, language))
    return _text_reply(text, language)


def answer_reply(topic: "Topic", language: str) -> Reply:
    answer = topic.answer[language]
    source = {"publisher": topic.publisher, "url": topic.url, "date": topic.date}
    caveat = phrases(language)["answer_caveat"]
    return {
        "type": "answer",
        "text": lines(answer, _source(*source.values()), caveat),
        "language": language,
        "topic": topic.name,
        "answer": answer,
        "caveat": caveat,
        **source,
    }


def wording_score(fake_probability: float) -> int:
    return int(fake_probability * 100 + 0.5)


@cache
def phrases(language: str) -> dict[str, Any]:
    source = files("claimlight.chat").joinpath("phrases.toml").read_text(encoding="utf-8")
    return tomllib.loads(source)[language]


def _suspect_words(check: Check, language: str) -> str:
    say = phrases(language)
    ranked = sorted(check.segments, key=lambda segment: -segment.weight)
    words = list(dict.fromkeys(segment.text for segment in ranked if segment.weight))
    quoted = [say["quote"].format(word=word) for word in words[:WORDS_NAMED]]
    return say["suspect_words"].format(words=say["separator"].join(quoted)) if words else ""


def outcome_key(judged: Check | Claim | Paraphrase) -> str:
    """The key under which the phrases for a verdict stand."""
    if isinstance(judged, Check) and judged.obstacle:
        return judged.obstacle
    return f"checked_{judged.verdict}" if judged.basis == "fact_check" else str(judged.verdict)


def _is_debated(check: Check) -> bool:
    """A debunk scores like the myth that it quotes, so its score is no lean."""
    return any(one.stance != "related" for claim in check.claims for one in claim.evidence)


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
    return [*grounds, _suspect_words(check, language)]


def _source(publisher: str, url: str, date: str | None) -> str:
    return " · ".join(filter(None, [publisher, date, url]))


def _caveat(check: Check, language: str) -> str:
    say = phrases(language)
    evidence = [one for claim in check.claims for one in claim.evidence]
    caveats = []
    if check.basis == "classifier":
        caveats += [say["none_decides" if evidence else "none_found"], say["caveat"]]
    if any(one.origin == "model-written" for one in evidence):
        caveats.append(say["model_written"])
    if check.unverified:
        caveats.append(say["unverified"].format(count=check.unverified))
    return say["space"].join(caveats)


def _text_reply(text: str, language: str) -> Reply:
    return {"type": "text", "text": text, "language": language}


def lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))
