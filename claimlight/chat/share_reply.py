"""Offer a saved check's link, with a note to paste back into the group chat."""

import regex

from claimlight.chat.phrases import lines, phrases
from claimlight.chat.replies import outcome_key
from claimlight.chat.reply_types import Share, TextReply
from claimlight.results import Check

LONGEST_EXPLANATION = 200


def share_reply(check: Check, language: str, url: str) -> TextReply:
    say = phrases(language)
    opening = say["correction"][outcome_key(check)]
    share = Share(
        url, say["space"].join(filter(None, [opening, _reason(check), say["details"], url]))
    )
    text = lines(say["shared"], url, say["paste_back"], share.correction)
    return TextReply(text=text, language=language, share=share, advice=say["shared"])


def _reason(check: Check) -> str:
    """The deciding fact-check's explanation, if it is short. The rumour itself is not repeated."""
    deciding = (
        claim.evidence[0].explanation
        for claim in check.claims
        if (claim.verdict, claim.basis) == (check.verdict, "fact_check")
    )
    explanation = next(deciding, "")
    is_a_short_sentence = len(explanation) <= LONGEST_EXPLANATION and regex.search(
        r"\p{Sentence_Terminal}\W*$", explanation
    )
    return explanation if is_a_short_sentence else ""
