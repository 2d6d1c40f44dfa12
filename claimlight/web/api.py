"""The JSON routes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from flask import Blueprint, request
from pydantic import Field, StrictInt

from claimlight.chat.bot import Bot, BotUnavailableError, pressed, stores, typed
from claimlight.chat.conversations import Conversations
from claimlight.chat.reply_types import Reply
from claimlight.errors import BusyError, InputError
from claimlight.pipeline import Highlight
from claimlight.probe.limits import Limits
from claimlight.results import Check, Probe, Target
from claimlight.server.admission import Lane
from claimlight.server.prober import LARGEST_BUDGET
from claimlight.server.services import Services
from claimlight.settings import Settings
from claimlight.web.clients import client, has_hung_up
from claimlight.web.openapi import describe
from claimlight.web.rate_limit import RateLimit
from claimlight.web.typed_routes import Text, TypedRoutes

# A text counts as one more request for each so many characters.
CHARACTERS_PER_REQUEST = 1000
STORED_PER_HOUR = 30
HEALTH_PATIENCE = 10

UNAVAILABLE = {503: "The server is full or not answering; see Retry-After"}
ERRORS = {
    400: "The body cannot be used",
    413: "The text is too long",
    429: "Too many requests; see Retry-After",
    **UNAVAILABLE,
}


@dataclass(frozen=True)
class CheckRequest:
    text: Text
    highlight: Highlight = "pooling"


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
    the first message shows none."""

    conversation: str | None = None
    text: Text | None = None
    button: str | None = None
    language: str | None = None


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
    health_lane = Lane(working=2, waiting=6, patience=5)
    requests = RateLimit("requests", settings.rate_limit, 1, settings.redis_url)
    most_stored = STORED_PER_HOUR if settings.rate_limit else 0
    stored = RateLimit("shares and reports", most_stored, 60, settings.redis_url)

    @blueprint.before_app_request
    def limit_rate() -> None:
        if request.path.startswith("/api/") and request.method != "OPTIONS":
            requests.count()

    def charge_for(text: str) -> None:
        """Count a long text as extra requests, capped so that any limit admits any length."""
        requests.count(min(len(text) // CHARACTERS_PER_REQUEST, max(settings.rate_limit - 1, 0)))

    @contextmanager
    def turn(text: str, conversation: str = "") -> Iterator[None]:
        charge_for(text)
        with services.admission.turn(client(), text, conversation):
            if has_hung_up():
                raise BusyError("the client has hung up")
            yield

    @typed_routes.route("/api/check", ERRORS)
    def check(body: CheckRequest) -> Check:
        """Check a message"""
        with turn(body.text):
            made = services.checker.check(body.text, highlight=body.highlight)
        services.desk.counts.note(made)
        return made

    @typed_routes.route("/api/probe", ERRORS)
    def probe(body: ProbeRequest) -> Probe:
        """Test a message's verdict with paraphrases"""
        charge_for(body.text)
        return services.prober.probe(body.text, body.budget or Limits.budget, body.target)

    @typed_routes.route("/api/chat", {**ERRORS, 404: "This site did not issue the conversation"})
    def chat(body: ChatRequest) -> ChatAnswer:
        """Send the bot a message, or press one of its buttons"""
        known = body.conversation
        conversation = conversations.start() if known is None else conversations.resume(known)
        if body.button is not None:
            if known is None or body.text is not None:
                raise InputError("send a button with its conversation, and without text")
            message = pressed(body.button, settings.public_url or request.root_url.rstrip("/"))
        elif body.text is not None:
            message = typed(body.text, body.language)
        else:
            raise InputError("text is missing")
        with turn(body.text or "", conversation):
            if stores(message):
                stored.count()
            replies = bot.send(conversation, message)
        for card in (reply for reply in replies if body.text and reply.type == "check"):
            services.desk.counts.note(card.check)
        return ChatAnswer(conversation, replies)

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
