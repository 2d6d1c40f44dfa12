"""Undo what copying and disguising add to a message. Its length and offsets stay as they are."""

import regex

from claimlight.text.cleaning import LINK, blank

_DAY = r"(?:\d{1,4}[/.年-]\d{1,2}[/.月-]\d{1,4}日?|[a-z]{3,9}\h\d{1,2},\h\d{4})"
_TIME = r"(?:(?:[上下中]午|[早晚]上|凌晨)\h?)?\d{1,2}:\d\d(?::\d\d)?(?:\h?[ap]\.?\h?m\b\.?)?"
_STAMP = rf"(?:{_DAY}(?:,|\hat)?\h{{1,3}}{_TIME}|{_TIME},?\h{{1,3}}{_DAY})"
_BRACKETED = rf"\[(?:{_STAMP}|(?:\d\d?/\d\d?,?\h)?{_TIME}(?:,\h\d\d?/\d\d?)?)\]"
# Short, as whatever passes for a name goes unread.
_WORD = r"(?:(?:dr|mrs?|ms|[a-z])\.|[^\s\p{Han}:：.,，。!！?？]{1,20}+|\p{Han}{1,6}+){1,2}"
_NAME = rf"(?:\+\d[\d\h()-]{{6,20}}\d|{_WORD},\h{_WORD}|{_WORD}(?:\h{_WORD}){{0,3}})"
_SENDER = rf"(?:{_NAME}(?<!\d\b(?=:\d))[:：](?!//))?"
_ADDRESS = rf"(?:{_NAME}\h)?<?[\w.+-]{{1,64}}@[\w.-]{{1,64}}>?"
_ADDED_BY_APPS = regex.compile(
    r"^[\h>\u200e]*+(?:"
    + "|".join(
        [
            # WhatsApp on iPhones and the web, on Android, and LINE.
            rf"{_BRACKETED}\h?{_SENDER}",
            rf"{_STAMP}\h[-–]\h{_SENDER}",
            rf"{_TIME}\t{_NAME}\t",
            # Telegram, WeChat, QQ, Slack and Discord put them on a line above the message.
            rf"{_NAME}(?:,?\h\h?(?:{_BRACKETED}:?|{_STAMP}|\d\d?:\d\d:\d\d)"
            rf"|(?:\h\h|\h—\h(?:today|yesterday)\hat\h){_TIME})(?=\h*\r?\n.)",
            # E-mail.
            rf"(?:from|to|cc|发件人|收件人|寄件者|收件者)[:：](?:[\h,;]*+{_ADDRESS}){{1,30}}",
            rf"from:\h{_NAME}(?=\r?\n[\h>]*(?:sent|date):)",
            rf"(?:sent|date|发送时间|日期)[:：][^\n]{{0,40}}?{_TIME}[^\n]{{0,12}}$",
            r"(?:(?:subject|主[题旨])[:：]\h*)?(?:(?:fwd?|re|回复|转发)[:：]\h*)+|subject:",
            rf"on\h(?=[^\n]{{0,140}}?(?:{_TIME}|@))[^\n]{{0,40}}\d[^\n]{{0,100}}"
            rf"(?:\n[\h>]*+{_ADDRESS})?\s+wrote:(?=\h*\r?$)",
            r"[-\h\[]*+(?:begin\h)?(?:forwarded(?:\hmessage|\hmany\htimes)?|original\hmessage)"
            r"[-:\h\]]*+(?=\r?$)",
        ]
    )
    + r")|^\h*+>(?!\d+\b)[\h>]*+",
    regex.IGNORECASE | regex.MULTILINE,
)

_LOOKALIKES = str.maketrans(
    "аеіјорсѕухАВЕКМНОРСТХІαοινρΑΒΕΗΙΚΜΝΟΡΤΧ@$0134", "aeijopcsyxABEKMHOPCTXIaoivpABEHIKMNOPTXasoiea"
)
_DISGUISED = regex.compile(
    rf"{LINK}(*SKIP)(*FAIL)"
    r"|\b(?=\p{L}{0,30}[a-z])(?=\p{L}{0,30}[\p{Cyrillic}\p{Greek}])\p{L}{3,30}\b"
    r"|(?<![\w@#.])(?=[\w@$]{5})[a-z]++(?:[@$0134][a-z]++){1,4}+(?<=[a-z]{2})(?!\w|\.\w)",
    regex.IGNORECASE,
)


def as_written(text: str) -> str:
    """Blank time stamps, senders and quote marks, and turn look-alikes into letters."""
    return _DISGUISED.sub(lambda word: word[0].translate(_LOOKALIKES), blank(_ADDED_BY_APPS, text))
