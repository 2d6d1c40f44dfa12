"""Undo what copying and disguising add to a message. Its length and offsets stay as they are."""

import regex

from claimlight.text.cleaning import LINK, blank

_DATE = r"(?:\d{1,4}[/.年-]\d{1,2}(?:[/.月-]\d{1,4}日?)?)"
_TIME = r"(?:(?:[上下中]午|[早晚]上|凌晨)\h?)?\d{1,2}:\d\d(?::\d\d)?(?:\h?[ap]\.?m\b\.?)?"
_STAMP = rf"(?:{_DATE},?\h{{1,3}}{_TIME}|{_TIME},?\h{{1,3}}{_DATE})"
_NAME = r"[^\n:：]{1,40}"
_ADDED_BY_APPS = regex.compile(
    r"^[\h>\u200e]*+(?:"
    + "|".join(
        [
            # WhatsApp on iPhones and the web, on Android, and LINE.
            rf"\[(?:{_STAMP}|{_TIME})\]\h?(?:{_NAME}[:：](?!//))?",
            rf"{_STAMP}\h[-–]\h(?:{_NAME}[:：](?!//))?",
            rf"{_TIME}\t[^\t\n]{{1,40}}\t",
            # Telegram, WeChat and QQ put them on a line above the message.
            rf"(?:\S{{1,20}}\h){{1,3}}\h?(?:\[{_STAMP}\]:?|{_STAMP})(?=\h*\r?\n.)",
            # E-mail.
            r"(?:from|to|cc|发件人|收件人|寄件者|收件者)[:：][^\n@]{0,80}@[^\n]{1,200}",
            rf"(?:sent|date|发送时间|日期)[:：][^\n]{{0,40}}?{_TIME}[^\n]{{0,12}}$",
            r"(?:(?:subject|主[题旨])[:：]\h*)?(?:(?:fwd?|re):\h*)+|subject:",
            r"on\h[^\n]{0,40}\d[^\n]{0,100}\hwrote:(?=\h*\r?$)",
            r"[-\h\[]*+(?:begin\h)?(?:forwarded(?:\hmessage|\hmany\htimes)?|original\hmessage)"
            r"[-:\h\]]*+(?=\r?$)",
        ]
    )
    + r")|^\h*+>(?!\d)[\h>]*+",
    regex.IGNORECASE | regex.MULTILINE,
)

_LOOKALIKES = str.maketrans(
    "аеіјорсѕухАВЕКМНОРСТХІαοινρΑΒΕΗΙΚΜΝΟΡΤΧ@$0134", "aeijopcsyxABEKMHOPCTXIaoivpABEHIKMNOPTXasoiea"
)
_DISGUISED = regex.compile(
    rf"{LINK}(*SKIP)(*FAIL)"
    r"|\b(?=\p{L}{0,30}[a-z])(?=\p{L}{0,30}[\p{Cyrillic}\p{Greek}])\p{L}{3,30}\b"
    r"|(?<![\w@#.])(?=[\w@$]{5})[a-z]++(?:[@$0134][a-z]++){1,4}+(?!\w|\.\w)",
    regex.IGNORECASE,
)


def as_written(text: str) -> str:
    """Without time stamps, senders and quote marks, and with look-alikes turned into letters."""
    return _DISGUISED.sub(lambda word: word[0].translate(_LOOKALIKES), blank(_ADDED_BY_APPS, text))
