"""The JSON routes."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from flask import Blueprint, request
from pydantic import Field, StrictInt

from claimlight.chat.reply_types import Reply
from claimlight.errors import InputError
from claimlight.gateway.bodies import Text
from claimlight.gateway.conversations import Conversations
from claimlight.gateway.openapi import describe
from claimlight.gateway.rasa_client import BotUnavailableError, RasaClient
from claimlight.gateway.rasa_messages import pressed, typed
from claimlight.gateway.typed_routes import TypedRoutes
from claimlight.pipeline import Highlight
from claimlight.probe.limits import Limits
from claimlight.results import Check, Probe, Target
from claimlight.services.bundle import Services
from claimlight.services.gate import Gate
from claimlight.services.prober import LARGEST_BUDGET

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
    """`budget` is the most texts that the victim may score. That is the classifier, or with the
    `target` of `verdict`, whatever decided the verdict."""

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
    services: Services, rasa: RasaClient, conversations: Conversations, public_url: str | None
) -> Blueprint:
    blueprint = Blueprint("api", __name__)
    typed_routes = TypedRoutes(blueprint)
    health_gate = Gate(working=2, waiting=6, patience=5)

    @typed_routes.route("/api/check", ERRORS)
    def check(body: CheckRequest) -> Check:
        """Check a message"""
        with services.gate.turn():
            return services.checker.check(body.text, highlight=body.highlight)

    @typed_routes.route("/api/probe", ERRORS)
    def probe(body: ProbeRequest) -> Probe:
        """Test a message's verdict with paraphrases"""
        return services.prober.probe(body.text, body.budget or Limits.budget, body.target)

    @typed_routes.route("/api/chat", {**ERRORS, 404: "This site did not issue the conversation"})
    def chat(body: ChatRequest) -> ChatAnswer:
        """Send the bot a message, or press one of its buttons"""
        known = body.conversation
        conversation = conversations.start() if known is None else conversations.resume(known)
        if body.button is not None:
            if known is None or body.text is not None:
                raise InputError("send a button with its conversation, and without text")
            message = pressed(body.button, public_url or request.root_url.rstrip("/"))
        elif body.text is not None:
            message = typed(body.text, body.language)
        else:
            raise InputError("text is missing")
        with services.gate.turn(conversation):
            return ChatAnswer(conversation, rasa.send(conversation, message))

    @typed_routes.route("/healthz", UNAVAILABLE)
    def health() -> Health:
        """Whether a message gets through Rasa and the models"""
        with health_gate.turn():
            if not rasa.answers(conversations.start()):
                raise BotUnavailableError
        return Health()

    description = describe(typed_routes.routes)

    @blueprint.get("/openapi.json")
    def openapi() -> dict[str, Any]:
        return description

    return blueprint
