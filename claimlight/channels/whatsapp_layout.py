"""Write a reply as WhatsApp's messages: its markup, its buttons and lists, and their limits."""

from collections.abc import Iterator, Sequence
from itertools import chain
from urllib.parse import quote

import regex

from claimlight.channels.channel import Outgoing
from claimlight.channels.layout import Run, disarmed, in_parts, runs_of, utf16_length
from claimlight.chat.reply_types import Button, Reply
from claimlight.languages.phrases import phrases
from claimlight.text.words import GRAPHEME

LONGEST_TEXT, LONGEST_ABOVE_BUTTONS = 4096, 1024
MOST_BUTTONS, LONGEST_BUTTON = 3, 20
MOST_ROWS, LONGEST_ROW, LONGEST_DESCRIPTION = 10, 24, 72
# Heights over widths. WhatsApp shrinks a photo, which would make a taller one unreadable.
TALLEST_PHOTO = 3

# WhatsApp has no escapes, so its markers are swapped for characters that look like them.
_LOOKALIKES = str.maketrans("*_~`>@", "∗＿∼ˋ＞＠")
_SPACE_OF_A_LIST_ITEM = regex.compile(r"(?<=(?:^|[\n\r])>?\s*(?:-|\d+\.))[ \t]")
# A marker straight after a letter or digit opens nothing, so most links stay as they are.
_MARKER_IN_A_LINK = regex.compile(r"(?<![A-Za-z0-9])[*_~]|[`>\s]")
_SPACES = regex.compile(r"[\s\x1c-\x1e]+")
_ENDS_A_WORD = regex.compile(r"""[\s.,:;!?()"']?""")


def messages_of(reply: Reply, *, with_buttons: bool) -> Iterator[Outgoing]:
    """Yield the marked picture, then the text, of which the last part carries the buttons."""
    if reply.type == "check" and (picture := reply.picture):
        yield {"picture_url": picture.url, "tall": picture.height > TALLEST_PHOTO * picture.width}
    runs, menu = list(_marked_up(runs_of(reply))), phrases(reply.locale)["button"]["menu"]
    choices = list(_choices(reply.buttons, menu)) if with_buttons else []
    above = ""
    if choices and (parts := in_parts(runs, LONGEST_ABOVE_BUTTONS, utf16_length)):
        runs, above = list(chain(*parts[:-1])), _joined(parts[-1])
    for part in in_parts(runs, LONGEST_TEXT, utf16_length):
        yield {"text": _joined(part)}
    for number, choice in enumerate(choices):
        yield {"text": above if above and not number else menu, **choice}


def _marked_up(runs: Sequence[Run]) -> Iterator[Run]:
    """Write the headline and the marked words in bold, and the reader's message as a quotation."""
    is_quoting = False
    for at, (text, style) in enumerate(runs):
        if style in ("quoted", "marked") and not is_quoting:
            is_quoting = True
            yield Run("> ", "quoted")
        if style == "link":
            yield Run(_MARKER_IN_A_LINK.sub(lambda one: _percent_encoded(one[0]), text), style)
        elif style == "plain":
            yield Run(text.translate(_LOOKALIKES))
        elif style == "quoted":
            yield Run(_on_one_line(text), style)
        else:
            before = runs[at - 1].text[-1:] if at else ""
            after = runs[at + 1].text[:1] if at + 1 < len(runs) else ""
            yield Run(_bold(_on_one_line(text), before, after), style)


def _bold(text: str, before: str, after: str) -> str:
    """Put stars around text. They work only between words, so Chinese needs spaces beside them."""
    left = " " * (text.startswith(" ") or not _ENDS_A_WORD.fullmatch(before))
    right = " " * (text.endswith(" ") or not _ENDS_A_WORD.fullmatch(after))
    bold = f"{left}*{text.strip()}*{right}"
    return bold if text.strip() and utf16_length(bold) <= LONGEST_ABOVE_BUTTONS else text


def _percent_encoded(character: str) -> str:
    return f"%{ord(character):02X}" if character.isascii() else quote(character)


def _on_one_line(text: str) -> str:
    return _SPACES.sub(" ", text).translate(_LOOKALIKES)


def _joined(part: Sequence[Run]) -> str:
    return _SPACE_OF_A_LIST_ITEM.sub(
        "\N{NO-BREAK SPACE}", "".join(run.text for run in part).strip()
    )


def _choices(buttons: Sequence[Button], menu: str) -> Iterator[Outgoing]:
    """Yield reply buttons if they show every title whole, and otherwise lists."""
    titles = {button.payload: _title(button) for button in buttons}
    whole = {title for title in titles.values() if utf16_length(title) <= LONGEST_BUTTON}
    if 0 < len(whole) == len(titles) <= MOST_BUTTONS:
        yield {"buttons": [[title, payload] for payload, title in titles.items()]}
        return
    are_distinct = len({_cut(title, LONGEST_ROW) for title in titles.values()}) == len(titles)
    rows = []
    for number, (payload, title) in enumerate(titles.items(), 1):
        short = _cut(title if are_distinct else f"({number}) {title}", LONGEST_ROW)
        rows.append([short, payload, "" if title in short else _cut(title, LONGEST_DESCRIPTION)])
    for start in range(0, len(rows), MOST_ROWS):
        yield {"menu": menu, "rows": rows[start : start + MOST_ROWS]}


def _title(button: Button) -> str:
    """Make a title harmless, as a press repeats it in the chat."""
    return _joined([Run(_on_one_line(disarmed(button.title)))]) or "…"


def _cut(text: str, most: int) -> str:
    if utf16_length(text) <= most:
        return text
    starts = (text[: letter.start()] for letter in GRAPHEME.finditer(text[:most]))
    return max((start for start in starts if utf16_length(start) < most), key=len) + "…"
