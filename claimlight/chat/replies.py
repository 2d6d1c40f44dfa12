"""Put checks and answers into words, as the Reply objects of the chat API."""

from collections.abc import Sequence
from dataclasses import replace

from claimlight.chat.answers import Topic
from claimlight.chat.lead import Lead, lead_of, possible_matches, relation
from claimlight.chat.reply_types import (
    AnswerReply,
    Button,
    CheckReply,
    ClaimWording,
    SignWording,
    TextReply,
)
from claimlight.languages.phrases import TRADITIONAL, in_script, lines, phrases
from claimlight.library.entry import BY_EDITOR, BY_MODEL
from claimlight.policy import LEANS_FAKE
from claimlight.results import Check, Claim, Evidence, SignKind, evidence_of
from claimlight.text.language import detect_language
from claimlight.text.scripts import traditional_lead
from claimlight.text.validation import find_obstacle
from claimlight.text.words import shortened

WORDS_NAMED = 5
# Characters of a claim that are quoted; of a Chinese one, half as many.
IN_A_BUTTON, IN_A_HEADLINE, IN_A_LINE = 60, 120, 240


QUOTES_OF_A_KIND, LONGEST_QUOTE = 3, 80


def reply_language(text: str, otherwise: str = "en") -> str:
    language = detect_language(text)
    if language != "zh":
        return otherwise if language == "other" else language
    lead = traditional_lead(text)
    return TRADITIONAL if lead > 0 or (lead == 0 and otherwise == TRADITIONAL) else language


def phrase_reply(name: str, language: str, *buttons: Button) -> TextReply:
    return TextReply(text=phrases(language)[name], locale=language, buttons=buttons)


def check_reply(check: Check, language: str, *buttons: Button) -> CheckReply:
    """Word a check. A possible match asks a question only if there are buttons to answer it."""
    check = localised(check, language)
    say, lead = phrases(language), lead_of(check)
    case = "choose" if lead.case == "possible" and buttons else lead.case
    headline, advice = _headline(case, lead, language), say["advice"][case]
    if lead.case in ("possible", "unsure") and (warning := wording_warning(check, language)):
        both = [advice, warning] if lead.case == "possible" else [warning, say["next_step"]]
        advice = say["space"].join(both)
    if check.scam and lead.case != "scam":
        advice = say["space"].join([advice, say["also_a_scam"], say["advice"]["scam"]])
    caveat = _caveat(check, language)
    return CheckReply(
        text=lines(headline, advice, *_grounds(check, language), caveat),
        locale=language,
        buttons=buttons,
        check=check,
        headline=headline,
        advice=advice,
        caveat=caveat,
        claims=tuple(_wording(check, claim, language) for claim in check.claims),
        tone=lead.tone,
        signs=named_signs(check, language),
    )


def why_reply(check: Check, language: str) -> TextReply:
    check = localised(check, language)
    say, lead = phrases(language), lead_of(check)
    if lead.evidence:
        reasons = [_headline(lead.case, lead, language), say["why"]["checked"]]
    else:
        reasons = [say["why"][lead.case].format(score=wording_score(check.fake_probability))]
    text = lines(*reasons, *_grounds(check, language), _caveat(check, language))
    links = tuple(one.url for one in evidence_of(check) if one.url)
    return TextReply(text=text, locale=language, links=links)


def answer_reply(topic: Topic, language: str, *buttons: Button) -> AnswerReply:
    answer = in_script(topic.answer[language.partition("-")[0]], language)
    note, caveat = _source_note(topic, language), phrases(language)["answer_caveat"]
    return AnswerReply(
        text=lines(answer, _source(topic.publisher, topic.url, topic.date), note, caveat),
        locale=language,
        buttons=buttons,
        topic=topic.name,
        answer=answer,
        publisher=topic.publisher,
        url=topic.url,
        date=topic.date,
        source_note=note,
        caveat=caveat,
    )


def source_reply(topic: Topic, language: str) -> TextReply:
    source = _source(topic.publisher, topic.url, topic.date)
    text = lines(phrases(language)["why"]["answer"], source, _source_note(topic, language))
    return TextReply(text=text, locale=language, links=(topic.url,))


def localised(check: Check, language: str) -> Check:
    """Put the starter library's text in the reader's script. Others' words stay as published."""

    def own(one: Evidence) -> Evidence:
        if one.origin != BY_MODEL:
            return one
        claim, explanation = (in_script(text, language) for text in (one.claim, one.explanation))
        return replace(one, claim=claim, explanation=explanation)

    claims = (replace(claim, evidence=tuple(map(own, claim.evidence))) for claim in check.claims)
    return replace(check, claims=tuple(claims))


def wording_score(fake_probability: float) -> int:
    return int(fake_probability * 100 + 0.5)


def suspect_words(check: Check) -> list[str]:
    """List the highlighted words, the strongest first."""
    ranked = sorted(check.segments, key=lambda segment: -segment.weight)
    return list(dict.fromkeys(segment.text for segment in ranked if segment.weight))[:WORDS_NAMED]


def wording_warning(check: Check, language: str) -> str:
    leans = check.fake_probability >= LEANS_FAKE and not find_obstacle(check.text, check.language)
    return phrases(language)["leans_fake"] if leans else ""


def quotation(claim: str, most: int = IN_A_HEADLINE) -> str:
    """Shorten a claim and put it on one line, as it may be a whole message."""
    return shortened(" ".join(claim.split()), most // 2 if detect_language(claim) == "zh" else most)


def citation(evidence: Evidence, language: str) -> str:
    """A fact-check's claim and rating, and how the message stands to it."""
    say = phrases(language)
    claim, rating = quotation(evidence.claim, IN_A_LINE), say["rating"][evidence.rating]
    return str(say["stance"][relation(evidence)].format(claim=claim, rating=rating))


def fact_check_lines(evidence: Evidence) -> list[str]:
    return [evidence.explanation, _source(evidence.publisher, evidence.url, evidence.date)]


def authorship(evidence: Sequence[Evidence], language: str) -> list[str]:
    origins = {one.origin for one in evidence}
    notes = {BY_MODEL: "model_written", BY_EDITOR: "by_editor"}
    return [phrases(language)[note] for origin, note in notes.items() if origin in origins]


def named_signs(check: Check, language: str) -> tuple[SignWording, ...]:
    """Word each kind of sign once, in the order in which the message shows them."""
    quotes: dict[SignKind, dict[str, None]] = {}
    for sign in check.signs:
        quote = shortened(" ".join(check.text[sign.start : sign.end].split()), LONGEST_QUOTE)
        quotes.setdefault(sign.kind, {})[quote] = None
    say = phrases(language)["sign"]
    return tuple(
        SignWording(kind, say[kind]["name"], say[kind]["why"], tuple(own)[:QUOTES_OF_A_KIND])
        for kind, own in quotes.items()
    )


def sign_lines(check: Check, language: str) -> list[str]:
    say = phrases(language)
    lines = [say["signs_heading"]]
    for sign in named_signs(check, language):
        quotes = say["separator"].join(say["quote"].format(word=one) for one in sign.quotes)
        lines.append(say["sign_format"].format(name=sign.name, quotes=quotes, why=sign.why))
    return lines


def _headline(case: str, lead: Lead, language: str) -> str:
    claim = quotation(lead.evidence.claim) if lead.evidence else ""
    return str(phrases(language)["headline"][case].format(claim=claim))


def _wording(check: Check, claim: Claim, language: str) -> ClaimWording:
    lead = lead_of(claim)
    headline = phrases(language)["part" if lead.evidence else "headline"][lead.case]
    return ClaimWording(check.text[claim.start : claim.end], headline, lead.tone)


def _grounds(check: Check, language: str) -> list[str]:
    """List each claim with its fact-checks; then the signs, or else the marked words."""
    say, possible = phrases(language), possible_matches(check)
    grounds = []
    for claim in check.claims:
        if claim.evidence and len(check.claims) > 1 and not possible:
            grounds.append(say["claim_format"].format(**vars(_wording(check, claim, language))))
        for number, one in enumerate(claim.evidence, 1):
            label = f"{number}. " if possible else ""
            grounds += [label + citation(one, language), *fact_check_lines(one)]
    if check.signs:
        return [*grounds, *sign_lines(check, language)]
    if quoted := [say["quote"].format(word=word) for word in suspect_words(check)]:
        grounds.append(say["suspect_words"].format(words=say["separator"].join(quoted)))
    return grounds


def _source(publisher: str, url: str, date: str | None) -> str:
    return " · ".join(filter(None, [publisher, date, url]))


def _source_note(topic: Topic, language: str) -> str:
    say = phrases(language)
    notes = [say["consulted"] if topic.date_is == "consulted" else "", say["english_source"]]
    return str(say["space"].join(filter(None, notes)))


def _caveat(check: Check, language: str) -> str:
    say = phrases(language)
    evidence = evidence_of(check)
    caveats = []
    if possible_matches(check):
        caveats.append(say["only_possible"])
    elif check.basis == "classifier" or (check.signs and check.basis == "none"):
        caveats += [say["none_decides" if evidence else "none_found"], say["caveat"]]
    caveats += authorship(evidence, language)
    if check.unverified:
        caveats.append(say["unverified"].format(count=check.unverified))
    return say["space"].join(caveats)
