"""Replies that offer a reader possible matches, or answer their choice."""

from claimlight.chat.lead import Tone, possible_matches
from claimlight.chat.phrases import lines, phrases
from claimlight.chat.replies import authorship, fact_check_lines, quotation, wording_warning
from claimlight.chat.reply_types import Button, Chosen, TextReply
from claimlight.results import Check, Evidence

_TONES: dict[str, Tone] = {"false": "myth", "true": "fact"}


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
    """The buttons quote any fact-checks that come close, as a question may be about a rumour."""
    say = phrases(language)
    text = lines(say["no_answer"], say["may_help"] if possible_matches(check) else "")
    return TextReply(text=text, locale=language, buttons=buttons)
