"""The endpoints on which Rasa calls the actions and the intent model."""

import asyncio
from typing import Any

from flask import Flask, request
from rasa_sdk.executor import ActionExecutor

from claimlight.chat.intents import IntentModel
from claimlight.paths import shipped
from claimlight.server.services import Services

from .answering import AdviseCare, AnswerQuestion, CiteFactCheck
from .checking import CheckMessage, Choose, Explain, ProbeVerdict, SmallTalk
from .following import AnswerPhoto, TellAnswers, Unfollow
from .storing import ReportMessage, ShareCheck


def create_webhook(services: Services) -> Flask:
    executor, checker, desk = ActionExecutor(), services.checker, services.desk
    for action in (
        SmallTalk(),
        CheckMessage(checker),
        AnswerQuestion(checker),
        AdviseCare(),
        CiteFactCheck(checker),
        Choose(checker),
        Explain(checker),
        ProbeVerdict(services.prober),
        ShareCheck(checker, services.pictures, desk.shares),
        ReportMessage(checker, services.pictures, desk.reports, desk.followers),
        TellAnswers(desk.followers),
        Unfollow(desk.followers),
        AnswerPhoto(desk),
    ):
        executor.register_action(action)
    intents = IntentModel.load(shipped("models") / "intents", services.parts.embedder())
    app = Flask(__name__)

    @app.post("/webhook")
    def run_action() -> dict[str, Any]:
        result = asyncio.run(executor.run(request.get_json()))
        return result.model_dump() if result else {}

    @app.post("/webhook/intent")
    def read_intent() -> dict[str, str]:
        return intents.read(request.get_json()["text"])._asdict()

    return app
