"""Replies that offer possible matches, or answer a button: a choice, or a share."""

import regex

from claimlight.chat.lead import Tone, lead_of, possible_matches
from claimlight.chat.replies import (
    IN_A_BUTTON,
    authorship,
    check_reply,
    fact_check_lines,
    localised,
    quotation,
    wording_warning,
)
from claimlight.chat.reply_types import Button, Chosen, Share, TextReply
from claimlight.desk.followers import Answer
from claimlight.desk.reports import is_picture_name
from claimlight.languages.phrases import lines, phrases
from claimlight.pipeline import as_evidence
from claimlight.results import Check, Evidence

_TONES: dict[str, Tone] = {"false": "myth", "true": "fact"}


LONGEST_EXPLANATION = 200


def chosen_reply(evidence: Evidence, language: str, advice: str = "") -> TextReply:
    say = phrases(language)
    headline = say["chosen"][evidence.rating].format(claim=quotation(evidence.claim))
    advice = advice or say["chosen"]["advice"]
    caveat = say["space"].join(authorship([evidence], language))
    return TextReply(
        text=lines(headline, advice, *fact_check_lines(evidence), caveat),
        locale=language,
        advice=advice,
        chosen=Chosen(headline, _TONES.get(evidence.rating, "unsure"), evidence, caveat),
    )


def editors_answer(answer: Answer, language: str = "", is_awaited: bool = True) -> TextReply:
    """Tell what became of a reader's report, by default in the language in which it was made."""
    language = language or answer.language
    say = phrases(language)["answered"]
    quoted = say["message"].format(text=quotation(answer.text, IN_A_BUTTON))
    subject = say["picture"] if is_picture_name(answer.text) else quoted
    if not answer.entry:
        return TextReply(text=say["closed"].format(subject=subject), locale=language)
    evidence = as_evidence(answer.entry, "agrees", True, "en" if language == "en" else "zh")
    advice = say["published" if is_awaited else "seen"].format(subject=subject)
    return chosen_reply(evidence, language, advice)


def none_chosen_reply(check: Check, language: str, ask: Button) -> TextReply:
    say = phrases(language)
    said = [say["none_chosen"], wording_warning(check, language), say["editors_can_look"]]
    return TextReply(text=say["space"].join(filter(None, said)), locale=language, buttons=(ask,))


def no_answer_reply(check: Check, language: str, *buttons: Button) -> TextReply:
    """Say that there is no answer. The buttons quote any fact-checks that come close."""
    say = phrases(language)
    text = lines(say["no_answer"], say["may_help"] if possible_matches(check) else "")
    return TextReply(text=text, locale=language, buttons=buttons)


def share_reply(check: Check, language: str, url: str) -> TextReply:
    say, lead = phrases(language), lead_of(localised(check, language))
    headline = check_reply(check, language).headline if lead.evidence else ""
    reason = _if_short(lead.evidence.explanation) if lead.evidence else ""
    note = [say["correction"][lead.case], reason, say["details"], url]
    share = Share(url, lines(headline, say["space"].join(filter(None, note))))
    text = lines(say["shared"], url, say["paste_back"], share.correction)
    return TextReply(text=text, locale=language, share=share, advice=say["shared"])


def _if_short(explanation: str) -> str:
    is_a_short_sentence = len(explanation) <= LONGEST_EXPLANATION and regex.search(
        r"\p{Sentence_Terminal}\W*$", explanation
    )
    return explanation if is_a_short_sentence else ""
