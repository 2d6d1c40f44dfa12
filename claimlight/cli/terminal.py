"""Text on its way from and to a terminal."""

import sys

import regex

from claimlight.errors import InputError

_CONTROL = regex.compile(r"(?![\n\t])\p{Cc}")


def message_from(argument: str) -> str:
    if argument != "-":
        return argument
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("standard input is not UTF-8 text") from error


def printable(text: str) -> str:
    """Control characters in a message could otherwise rewrite the terminal."""
    return _CONTROL.sub(" ", text)
