"""`claimlight serve`: the gateway, Rasa and the action webhook, started and stopped together."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from flask import Flask

from claimlight.checker import WARM_UP, Checker
from claimlight.gateway.app import THREADS, WORKING, create_app
from claimlight.gateway.conversations import Conversations
from claimlight.gateway.rasa_client import RasaClient
from claimlight.paths import shipped
from claimlight.serving.configuration import Configuration
from claimlight.serving.listeners import (
    LOOPBACK,
    address_of,
    free_port,
    listen,
    serve_in_background,
)
from claimlight.serving.logs import start_logging
from claimlight.serving.prober import Prober
from claimlight.serving.rasa_process import rasa_process
from claimlight.serving.rasa_setup import prepare_rasa
from claimlight.serving.supervisor import keep_restarting, wait_for_an_answer, wait_until_it_fails


def serve(
    checker: Checker, create_webhook: Callable[[Checker, Prober], Flask], host: str, port: int
) -> None:
    """Run until interrupted."""
    configuration = Configuration.from_environment()
    start_logging(configuration)
    # The port and Redis are tried first, so that a fault is reported before minutes of set-up.
    with listen(host, port) as public, listen(LOOPBACK, 0) as private:
        conversations = Conversations(configuration.redis_url)
        python, model = prepare_rasa()
        rasa_port, prober = free_port(), Prober(checker)
        client = RasaClient(f"http://{LOOPBACK}:{rasa_port}")
        options = _rasa_options(model, rasa_port, shared=bool(configuration.redis_url))
        actions_url = f"{address_of(private)}/webhook"
        start = partial(rasa_process, python, "run", *options, actions_url=actions_url)
        print("Starting Rasa and loading the models", file=sys.stderr)
        with start() as rasa:
            checker.check(WARM_UP)
            # A chat request waits for its action, so the two cannot share a pool of threads.
            serve_in_background(create_webhook(checker, prober), private, WORKING + 2)
            wait_for_an_answer(client, rasa)
            gateway = create_app(checker, prober, client, conversations, configuration)
            serve_in_background(gateway, public, THREADS, configuration)
            print(f"claimlight is ready at {address_of(public)} (Ctrl-C stops it)", flush=True)
            wait_until_it_fails(client, rasa)
        keep_restarting(start, client)


def _rasa_options(model: Path, port: int, shared: bool) -> list[str | Path]:
    bot = shipped("bot")
    return [
        *("--model", model, "--interface", LOOPBACK, "--port", str(port), "--quiet"),
        *("--endpoints", bot / ("endpoints-redis.yml" if shared else "endpoints.yml")),
        *("--credentials", bot / "credentials.yml"),
    ]
