"""Replies that offer possible matches, or answer a button: a choice, or a share."""

import regex

from claimlight.chat.lead import Tone, lead_of, possible_matches
from claimlight.chat.replies import (
    authorship,
    check_reply,
    fact_check_lines,
    localised,
    quotation,
    wording_warning,
)
from claimlight.chat.reply_types import Button, Chosen, Share, TextReply
from claimlight.languages.phrases import lines, phrases
from claimlight.results import Check, Evidence

_TONES: dict[str, Tone] = {"false": "myth", "true": "fact"}


LONGEST_EXPLANATION = 200


def chosen_reply(evidence: Evidence, language: str) -> TextReply:
    say = phrases(language)
    headline = say["chosen"][evidence.rating].format(claim=quotation(evidence.claim))
    advice, caveat = say["chosen"]["advice"], say["space"].join(authorship([evidence], language))
    return TextReply(
        text=lines(headline, advice, *fact_check_lines(evidence), caveat),
        locale=language,
        advice=advice,
        chosen=Chosen(headline, _TONES.get(evidence.rating, "unsure"), evidence, caveat),
    )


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
