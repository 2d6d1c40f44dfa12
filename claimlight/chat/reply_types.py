"""What the bot says. Every reply's `text` reads well alone, for channels without HTML."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from claimlight.chat.lead import Tone
from claimlight.results import Check, Evidence, Probe, SignKind

Part = dict[str, str]


@dataclass(frozen=True)
class Button:
    title: str
    payload: str


@dataclass(frozen=True)
class Picture:
    """A reader's picture as a JPEG, with the suspect words marked, and the `text` read from it."""

    url: str
    text: str
    width: int
    height: int


@dataclass(frozen=True, kw_only=True)
class BaseReply:
    """The fields that every reply has.

    `locale` is `en`, `zh` or `zh-Hant`, and `language` is that without its script.
    """

    text: str
    locale: str
    language: str = ""
    buttons: tuple[Button, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", self.locale.partition("-")[0])


@dataclass(frozen=True)
class Share:
    """A saved check's link, and a polite note to paste into the group chat."""

    url: str
    correction: str


@dataclass(frozen=True)
class Chosen:
    """The fact-check that a reader picked from the possible matches."""

    headline: str
    tone: Tone
    evidence: Evidence
    caveat: str


@dataclass(frozen=True, kw_only=True)
class TextReply(BaseReply):
    """A reply in plain text.

    The answer to a button may also have `share` or `chosen`, and `advice` to stand above it.
    `links` are the sources' addresses in `text`. Any other may be a rumour's, and is no link.
    A reader who has asked an editor gets a `ticket`, with which to ask for the answer later.
    """

    type: Literal["text"] = "text"
    share: Share | None = None
    advice: str = ""
    chosen: Chosen | None = None
    links: tuple[str, ...] = ()
    ticket: str = ""


@dataclass(frozen=True)
class ClaimWording:
    text: str
    headline: str
    tone: Tone


@dataclass(frozen=True)
class SignWording:
    """One kind of sign, why it matters, and the message's phrases that show it."""

    kind: SignKind
    name: str
    why: str
    quotes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class CheckReply(BaseReply):
    """A check, put into words. `claims` is in the order of `check.claims`."""

    type: Literal["check"] = "check"
    check: Check
    headline: str
    advice: str
    caveat: str
    claims: tuple[ClaimWording, ...]
    tone: Tone
    signs: tuple[SignWording, ...] = ()
    picture: Picture | None = None


@dataclass(frozen=True)
class ParaphraseWording:
    """A paraphrase, put into words.

    A part is {"text"} or {"old", "new"}. The wording scores are out of 100.
    """

    parts: list[Part]
    before: int
    after: int
    headline: str
    meaning: str


@dataclass(frozen=True, kw_only=True)
class ProbeReply(BaseReply):
    """A probe, put into words. `paraphrases` is in the order of `probe.paraphrases`."""

    type: Literal["probe"] = "probe"
    probe: Probe
    headline: str
    advice: str
    caveat: str
    paraphrases: tuple[ParaphraseWording, ...]


@dataclass(frozen=True, kw_only=True)
class AnswerReply(BaseReply):
    """The answer to a question about COVID-19, with its source.

    `source_note` says if the date is only the day consulted, or the source in another language.
    """

    type: Literal["answer"] = "answer"
    topic: str
    answer: str
    publisher: str
    url: str
    date: str | None
    source_note: str
    caveat: str


Reply = Annotated[TextReply | CheckReply | ProbeReply | AnswerReply, Field(discriminator="type")]
