"""Name a check's warning signs."""

from claimlight.chat.phrases import phrases
from claimlight.chat.reply_types import SignWording
from claimlight.results import Check, SignKind
from claimlight.text.words import shortened

QUOTES_OF_A_KIND, LONGEST_QUOTE = 3, 80


def named_signs(check: Check, language: str) -> tuple[SignWording, ...]:
    """Each kind once, in the order in which the message shows them."""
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
