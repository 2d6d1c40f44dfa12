"""What every messaging app's file provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, ClassVar, Self

from claimlight.chat.reply_types import Reply
from claimlight.errors import ClaimlightError
from claimlight.settings import Settings

# One request to an app, in whatever JSON its channel likes. It is stored until it has been sent.
Outgoing = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Incoming:
    """A message from an app: `text`, a `picture`'s id, both, a `button`'s payload, or none of them.

    `id` is the same in every delivery of it, and `handle` is what the app wants back in a reply.
    In a group, `text` is without the bot's name. A message that the bot starts `is_a_push`.
    """

    id: str
    chat: str
    sender: str
    text: str = ""
    picture: str = ""
    button: str = ""
    handle: str = ""
    language: str | None = None
    is_in_a_group: bool = False
    is_addressed: bool = True
    is_a_push: bool = False


class ForgedError(ClaimlightError):
    """A request to a webhook does not have the app's signature."""


class RefusedError(ClaimlightError):
    """An app will never take this request. The message names no token and no reader."""


class TryLaterError(ClaimlightError):
    """An app is busy or down, and did not take the request. It may have asked for `seconds`."""

    def __init__(self, cause: str, seconds: float = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


class Channel(ABC):
    """One messaging app. Safe to share between threads.

    `secret` is one of its tokens, from which the keys that hide readers' ids are made.
    `push_window` is how long after a reader's last message the bot may write first.
    """

    name: ClassVar[str]
    push_window: ClassVar[timedelta | None] = None
    secret: str

    @classmethod
    @abstractmethod
    def configured(cls, settings: Settings) -> Self | None:
        """Make the channel if any of its tokens is set. Raises InputError if one is missing."""

    @abstractmethod
    def receive(self, headers: Mapping[str, str], body: bytes) -> list[Incoming]:
        """Verify and read a webhook's request, at once. Raises ForgedError."""

    @abstractmethod
    def download(self, picture: str) -> bytes:
        """Fetch a picture. One over the limit raises PictureTooLargeError."""

    @abstractmethod
    def compose(self, replies: Sequence[Reply], to: Incoming) -> list[Outgoing]:
        """Put replies into the app's own forms, within its limits. There may be none."""

    @abstractmethod
    def send(self, message: Outgoing, picture: bytes | None) -> None:
        """Make one request, once. Raises TryLaterError or RefusedError.

        If the message has a `picture_url`, `picture` is that JPEG, or None if it has expired.
        What it notes in the message is kept for the next attempt.
        """

    @abstractmethod
    def diagnose(self) -> Iterator[tuple[bool, str]]:
        """Ask the app whether the settings work, and say of each finding whether it is good."""

    def handshake(self, query: Mapping[str, str]) -> str:
        """Answer the app's GET to the webhook, if it makes one."""
        raise ForgedError("this webhook takes only POST")

    def poll(self) -> Iterator[list[Incoming]]:
        """Yield messages as they come, if the app is polled. Resuming confirms those given."""
        return iter(())
