"""When the bot speaks in a group that has not asked it to."""

from claimlight.chat.lead import lead_of
from claimlight.matching.message import Message
from claimlight.results import Check


def rumour_in(check: Check) -> str:
    """Name the false claim or the scam that a message surely passes on, if it does."""
    lead = lead_of(check)
    if lead.evidence and lead.case == "false_agrees" and check.verdict == "fake":
        return f"fact-check {lead.evidence.id}"
    if check.scam and any(sign.kind in ("prize", "request") for sign in check.signs):
        # Copies of a scam differ in their links and numbers.
        return "scam " + "".join(filter(str.isalpha, Message(check.text).letters.text))
    return ""
