"""Offer a saved check's link, with a note to paste back into the group chat."""

import regex

from claimlight.chat.lead import lead_of
from claimlight.chat.phrases import lines, phrases
from claimlight.chat.replies import check_reply, localised
from claimlight.chat.reply_types import Share, TextReply
from claimlight.results import Check

LONGEST_EXPLANATION = 200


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
