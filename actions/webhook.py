"""The endpoint on which Rasa calls the actions."""

import asyncio
from typing import Any

from flask import Flask, request
from rasa_sdk.executor import ActionExecutor

from claimlight.chat.responder import Responder
from claimlight.checker import Checker
from claimlight.serving.prober import Prober

from .actions import CheckMessage, Explain, ProbeVerdict, SmallTalk


def create_webhook(checker: Checker, prober: Prober) -> Flask:
    executor = ActionExecutor()
    for action in (
        SmallTalk(),
        CheckMessage(Responder(checker)),
        Explain(checker),
        ProbeVerdict(prober),
    ):
        executor.register_action(action)
    app = Flask(__name__)

    @app.post("/webhook")
    def run_action() -> dict[str, Any]:
        result = asyncio.run(executor.run(request.get_json()))
        return result.model_dump() if result else {}

    return app
