"""`claimlight serve`: the gateway, Rasa and the action webhook, started and stopped together."""

import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path

from flask import Flask

from claimlight.checker import Checker
from claimlight.errors import ClaimlightError
from claimlight.gateway.app import create_app
from claimlight.gateway.rasa_client import RasaClient
from claimlight.paths import shipped
from claimlight.serving.listeners import (
    LOOPBACK,
    address_of,
    free_port,
    listen,
    serve_in_background,
)
from claimlight.serving.prober import Prober
from claimlight.serving.rasa_process import Rasa, rasa_process
from claimlight.serving.rasa_setup import prepare_rasa

START_SECONDS = 300
WARM_UP = "The first message is slow. 第一条消息比较慢。"


def serve(
    checker: Checker, create_webhook: Callable[[Checker, Prober], Flask], host: str, port: int
) -> None:
    """Run until interrupted."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # The port is taken first, so that a busy one is reported before minutes of set-up.
    with listen(host, port) as public, listen(LOOPBACK, 0) as private:
        python, model = prepare_rasa()
        bot, rasa_port = shipped("bot"), free_port()
        options: list[str | Path] = [
            "--model",
            model,
            "--interface",
            LOOPBACK,
            "--port",
            str(rasa_port),
        ]
        options += ["--endpoints", bot / "endpoints.yml", "--credentials", bot / "credentials.yml"]
        actions_url = f"{address_of(private)}/webhook"
        print("Starting Rasa and loading the models", file=sys.stderr)
        with rasa_process(python, "run", *options, actions_url=actions_url) as rasa:
            checker.check(WARM_UP)
            prober = Prober(checker)
            # A chat request waits for its action, so the two cannot share a pool of threads.
            serve_in_background(create_webhook(checker, prober), private, threads=8)
            client = RasaClient(f"http://{LOOPBACK}:{rasa_port}")
            _wait_for_an_answer(client, rasa)
            serve_in_background(create_app(checker, prober, client), public, threads=16)
            print(f"claimlight is ready at {address_of(public)} (Ctrl-C stops it)", flush=True)
            rasa.process.wait()
            print(f"Rasa stopped, so the chat is down; see {rasa.log}", file=sys.stderr)
            while True:
                time.sleep(60)


def _wait_for_an_answer(client: RasaClient, rasa: Rasa) -> None:
    """Rasa starts even with a broken model, so only an answered message shows that it is ready."""
    deadline = time.monotonic() + START_SECONDS
    while not client.answers():
        if rasa.process.poll() is not None or time.monotonic() > deadline:
            raise ClaimlightError(f"Rasa did not start; see {rasa.log}")
        time.sleep(0.3)
