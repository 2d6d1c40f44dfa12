"""The templates, in which every value is escaped."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from claimlight.chat.replies import check_reply, citation, reply_language
from claimlight.languages.phrases import phrases
from claimlight.results import Check

STYLES = Path(__file__).with_name("styles")

templates = Environment(
    loader=PackageLoader("claimlight.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(phrases=phrases, citation=citation)
templates.tests["web_link"] = lambda url: url.lower().startswith(("http://", "https://"))


def check_card(check: Check) -> Markup:
    reply = check_reply(check, reply_language(check.text))
    return Markup(templates.get_template("card.html").render(reply=reply))


def inline_styles(*names: str) -> Markup:
    return Markup("".join((STYLES / name).read_text(encoding="utf-8") for name in names))
