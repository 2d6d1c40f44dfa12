"""The endpoint on which Rasa calls the actions."""

import asyncio
from typing import Any

from flask import Flask, request
from rasa_sdk.executor import ActionExecutor

from claimlight.chat.responder import Responder
from claimlight.services.bundle import Services

from .checking import CheckMessage, Choose, Explain, ProbeVerdict, SmallTalk
from .storing import ReportMessage, ShareCheck


def create_webhook(services: Services) -> Flask:
    executor, checker = ActionExecutor(), services.checker
    for action in (
        SmallTalk(),
        CheckMessage(Responder(checker)),
        Choose(checker),
        Explain(checker),
        ProbeVerdict(services.prober),
        ShareCheck(checker, services.shares),
        ReportMessage(checker, services.reports),
    ):
        executor.register_action(action)
    app = Flask(__name__)

    @app.post("/webhook")
    def run_action() -> dict[str, Any]:
        result = asyncio.run(executor.run(request.get_json()))
        return result.model_dump() if result else {}

    return app
