"""The JSON routes."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from flask import Blueprint, request
from pydantic import Field, StrictInt

from claimlight.chat.bot import Bot, BotUnavailableError, spoken, stores
from claimlight.chat.button_replies import editors_answer
from claimlight.chat.conversations import Conversations
from claimlight.chat.picture_message import PictureMessage
from claimlight.chat.reception import Reader, Reception
from claimlight.chat.reply_types import Picture, Reply
from claimlight.errors import BusyError, InputError
from claimlight.pipeline import Highlight
from claimlight.probe.limits import Limits
from claimlight.results import Check, Probe, Target
from claimlight.server.admission import CHARACTERS_PER_PICTURE, Lane
from claimlight.server.prober import LARGEST_BUDGET
from claimlight.server.services import Services
from claimlight.settings import Settings
from claimlight.web.clients import client, client_alias, has_hung_up
from claimlight.web.openapi import describe
from claimlight.web.rate_limit import STORED_PER_HOUR, RateLimit
from claimlight.web.typed_routes import Image, Text, TypedRoutes

# A text counts as one more request for each so many characters.
CHARACTERS_PER_REQUEST = 1000
HEALTH_PATIENCE = 10

UNAVAILABLE = {503: "The server is full or not answering; see Retry-After"}
ERRORS = {
    400: "The body cannot be used",
    413: "The text or the picture is too large",
    429: "Too many requests; see Retry-After",
    **UNAVAILABLE,
}
CHAT_ERRORS = {**ERRORS, 404: "This site did not issue the conversation"}

Ticket = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


@dataclass(frozen=True)
class CheckRequest:
    """A `text`; or in a multipart body an `image`, of which any `text` is the caption."""

    text: Text | None = None
    highlight: Highlight = "pooling"
    image: Image = None


@dataclass(frozen=True)
class PictureCheck(Check):
    """The check of a picture's text. The marked picture's `url` holds it whole."""

    picture: Picture | None = None


@dataclass(frozen=True)
class ProbeRequest:
    """A message to probe.

    `budget` is the most texts that the victim may score. The victim is the classifier, or with the
    `target` of `verdict`, whatever decided the verdict.
    """

    text: Text
    budget: Annotated[StrictInt, Field(ge=1, le=LARGEST_BUDGET)] | None = Limits.budget
    target: Target = "wording"


@dataclass(frozen=True)
class ChatRequest:
    """Either `text`, or the payload of a `button` with the `conversation` that offered it.
    Leave `conversation` out to start one. `language` (`en`, `zh` or `zh-Hant`) is spoken if
    the first message shows none. A multipart body may have an `image`, with `text` as its caption.
    `ticket` is that of an earlier reply, perhaps in another conversation."""

    conversation: str | None = None
    text: Text | None = None
    button: str | None = None
    language: str | None = None
    ticket: Ticket | None = None
    image: Image = None


@dataclass(frozen=True)
class AnswersRequest:
    """`language` is by default the one in which the editors were asked."""

    ticket: Ticket
    language: str | None = None


@dataclass(frozen=True)
class Answers:
    """The editors' answers since the last request, and how many reports are still `waiting`."""

    replies: list[Reply]
    waiting: int


@dataclass(frozen=True)
class ChatAnswer:
    conversation: str
    replies: list[Reply]


@dataclass(frozen=True)
class Health:
    status: Literal["ok"] = "ok"


def api(
    services: Services, bot: Bot, conversations: Conversations, settings: Settings
) -> Blueprint:
    blueprint = Blueprint("api", __name__)
    typed_routes = TypedRoutes(blueprint)
    reception = Reception(bot, services)
    health_lane = Lane(working=2, waiting=6, patience=5)
    requests = RateLimit("requests", settings.rate_limit, 1, settings.redis_url)
    most_stored = STORED_PER_HOUR if settings.rate_limit else 0
    stored = RateLimit("shares and reports", most_stored, 60, settings.redis_url)

    @blueprint.before_app_request
    def limit_rate() -> None:
        if request.path.startswith("/api/") and request.method != "OPTIONS":
            requests.count()

    def charge_for(length: int) -> None:
        """Count a long text as extra requests, capped so that any limit admits any length."""
        requests.count(min(length // CHARACTERS_PER_REQUEST, max(settings.rate_limit - 1, 0)))

    @contextmanager
    def turn(text: str | None, image: bytes | None, conversation: str = "") -> Iterator[None]:
        length = len(text or "") + (0 if image is None else CHARACTERS_PER_PICTURE)
        charge_for(length)
        with services.admission.turn(client(), length, conversation):
            if has_hung_up():
                raise BusyError("the client has hung up")
            yield

    @typed_routes.route("/api/check", ERRORS, takes_a_picture=True)
    def check(body: CheckRequest) -> PictureCheck | Check:
        """Check a message, or the text in a picture"""
        with turn(body.text, body.image):
            if body.image is None:
                made = services.checker.check(_required(body.text), highlight=body.highlight)
            else:
                message = PictureMessage.of(body.image, body.text or "", services.parts)
                made = _with_picture(message.check(services.checker, body.highlight), message)
        services.desk.counts.note(made)
        return made

    @typed_routes.route("/api/probe", ERRORS)
    def probe(body: ProbeRequest) -> Probe:
        """Test a message's verdict with paraphrases"""
        charge_for(len(body.text))
        budget = body.budget or Limits.budget
        return services.prober.probe(body.text, budget, body.target, client_alias())

    @typed_routes.route("/api/chat", CHAT_ERRORS, takes_a_picture=True)
    def chat(body: ChatRequest) -> ChatAnswer:
        """Send the bot a message or a picture, or press one of its buttons"""
        known, site = body.conversation, settings.public_url or request.root_url.rstrip("/")
        conversation = conversations.start() if known is None else conversations.resume(known)
        reader = Reader(conversation, site, body.language, body.ticket or "", client_alias())
        if body.button is not None and (known is None or body.text or body.image is not None):
            raise InputError("send a button with its conversation, and without text")
        with turn(body.text, body.image, conversation):
            if body.button is not None:
                stored.count(stores(body.button))
                return ChatAnswer(conversation, reception.press(reader, body.button))
            if body.image is None:
                return ChatAnswer(conversation, reception.say(reader, _required(body.text)))
            message = PictureMessage.of(body.image, body.text or "", services.parts)
            return ChatAnswer(conversation, reception.say(reader, message))

    @typed_routes.route("/api/answers", ERRORS)
    def answers(body: AnswersRequest) -> Answers:
        """Get what the editors have answered to a ticket's reports, once"""
        told, waiting = services.desk.followers.tell(body.ticket)
        language = spoken(body.language) if body.language else ""
        return Answers([editors_answer(one, language) for one in told], waiting)

    @typed_routes.route("/healthz", UNAVAILABLE)
    def health() -> Health:
        """Whether a message gets a turn, and gets through Rasa and the models"""
        with health_lane.turn(), services.admission.short.turn(patience=HEALTH_PATIENCE):
            if not bot.answers(conversations.start()):
                raise BotUnavailableError
        return Health()

    description = describe(typed_routes.routes)

    @blueprint.get("/openapi.json")
    def openapi() -> dict[str, Any]:
        return description

    return blueprint


def _required(text: str | None) -> str:
    if text is None:
        raise InputError("text is missing")
    return text


def _with_picture(check: Check, message: PictureMessage) -> PictureCheck:
    marked = message.marked(check)
    url = f"data:image/jpeg;base64,{b64encode(marked.jpeg).decode()}"
    return PictureCheck(
        **vars(check), picture=Picture(url, message.read.text, marked.width, marked.height)
    )
