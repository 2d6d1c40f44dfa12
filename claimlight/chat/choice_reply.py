"""Answer a reader who was asked "Is it one of these?"."""

from claimlight.chat.lead import Tone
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
        language=language,
        advice=advice,
        chosen=Chosen(headline, _TONES.get(evidence.rating, "unsure"), evidence, caveat),
    )


def none_chosen_reply(check: Check, language: str, ask: Button) -> TextReply:
    say = phrases(language)
    said = [say["none_chosen"], wording_warning(check, language), say["editors_can_look"]]
    return TextReply(text=say["space"].join(filter(None, said)), language=language, buttons=(ask,))
