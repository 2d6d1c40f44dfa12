"""Render cards and pages from the templates, in which every value is escaped."""

from dataclasses import replace
from pathlib import Path

from flask import Response
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from claimlight.chat.lead import lead_of
from claimlight.chat.replies import check_reply, citation, reply_language, wording_warning
from claimlight.chat.reply_types import CheckReply, ClaimWording
from claimlight.errors import NotFoundError
from claimlight.languages.phrases import phrases
from claimlight.results import Check, Claim

STYLES = Path(__file__).with_name("styles")
LEANS_FAKE = "Its wording leans towards a rumour, though not enough for a verdict."


def ranked_claims(reply: CheckReply) -> list[tuple[Claim, ClaimWording]]:
    """Order the claims: those that fact-checks settle, those with some to read, then the rest."""
    claims = zip(reply.check.claims, reply.claims, strict=True)
    return sorted(claims, key=lambda pair: (pair[0].basis != "fact_check", not pair[0].evidence))


templates = Environment(
    loader=PackageLoader("claimlight.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(phrases=phrases, citation=citation, ranked_claims=ranked_claims)
templates.tests["web_link"] = lambda url: url.lower().startswith(("http://", "https://"))


def check_card(check: Check) -> Markup:
    """The card as the message's sender would see it."""
    return card(check_reply(check, reply_language(check.text)))


def card(reply: CheckReply) -> Markup:
    return Markup(templates.get_template("card.html").render(reply=reply))


def editors_reply(check: Check) -> CheckReply:
    """Word a check in English, with findings in place of the advice to a reader.

    The headline quotes no claim, so that cards can be counted by it.
    """
    reply, lead, say = check_reply(check, "en"), lead_of(check), phrases("en")
    leans_fake = lead.case in ("possible", "unsure") and wording_warning(check, "en")
    findings = (
        reply.headline if lead.evidence else "",
        LEANS_FAKE if leans_fake else "",
        say["also_a_scam"] if check.scam and lead.case != "scam" else "",
    )
    return replace(
        reply,
        headline=say["part"][lead.case] if lead.evidence else reply.headline,
        advice=" ".join(filter(None, findings)),
        signs=tuple(replace(sign, why="") for sign in reply.signs),
    )


def as_a_picture(jpeg: bytes | None) -> Response:
    if not jpeg:
        raise NotFoundError("there is no such picture; it may have expired")
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "no-store"})


def inline_styles(*names: str) -> Markup:
    return Markup("".join((STYLES / name).read_text(encoding="utf-8") for name in names))
