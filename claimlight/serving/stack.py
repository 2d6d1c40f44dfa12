"""`claimlight serve`: the gateway, Rasa and the action webhook, started and stopped together."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from flask import Flask

from claimlight.checker import WARM_UP, Checker
from claimlight.errors import ClaimlightError
from claimlight.gateway.app import THREADS, create_app
from claimlight.gateway.conversations import Conversations
from claimlight.gateway.rasa_client import RasaClient
from claimlight.hub import model_folder
from claimlight.paths import shipped
from claimlight.probe.generators import XLM_ROBERTA
from claimlight.services.bundle import WORKING, Services
from claimlight.services.configuration import Configuration
from claimlight.serving.listeners import (
    LOOPBACK,
    address_of,
    free_port,
    listen,
    serve_in_background,
)
from claimlight.serving.logs import start_logging
from claimlight.serving.rasa_process import rasa_process
from claimlight.serving.rasa_setup import prepare_rasa
from claimlight.serving.supervisor import keep_restarting, wait_for_an_answer, wait_until_it_fails


def serve(
    checker: Checker, create_webhook: Callable[[Services], Flask], host: str, port: int
) -> None:
    """Run until interrupted."""
    configuration = Configuration.from_environment()
    start_logging(configuration)
    # The port and the stores are tried first, so that a fault shows before minutes of set-up.
    with listen(host, port) as public, listen(LOOPBACK, 0) as private:
        conversations = Conversations(configuration.redis_url)
        services = Services(checker)
        python, model = prepare_rasa()
        rasa_port = free_port()
        client = RasaClient(f"http://{LOOPBACK}:{rasa_port}")
        options = _rasa_options(model, rasa_port, shared=bool(configuration.redis_url))
        actions_url = f"{address_of(private)}/webhook"
        start = partial(rasa_process, python, "run", *options, actions_url=actions_url)
        print("Starting Rasa and loading the models", file=sys.stderr)
        with start() as rasa:
            checker.check(WARM_UP)
            _download_the_generator()
            # A chat request waits for its action, so the two cannot share a pool of threads.
            serve_in_background(create_webhook(services), private, WORKING + 2)
            wait_for_an_answer(client, rasa)
            gateway = create_app(services, client, conversations, configuration)
            serve_in_background(gateway, public, THREADS, configuration)
            print(f"claimlight is ready at {address_of(public)} (Ctrl-C stops it)", flush=True)
            print(_about_editors(configuration, address_of(public)), file=sys.stderr)
            wait_until_it_fails(client, rasa)
        keep_restarting(start, client)


def _download_the_generator() -> None:
    """Now, so that no later start needs a network. Checks can do without it."""
    try:
        model_folder(XLM_ROBERTA)
    except ClaimlightError as error:
        print(f"Verdicts cannot be tested yet: {error}", file=sys.stderr)


def _about_editors(configuration: Configuration, address: str) -> str:
    if not configuration.editor_password:
        return "The editors' page is closed; set CLAIMLIGHT_EDITOR_PASSWORD to open it"
    return f"The editors' page is at {configuration.public_url or address}/editor/"


def _rasa_options(model: Path, port: int, shared: bool) -> list[str | Path]:
    bot = shipped("bot")
    return [
        *("--model", model, "--interface", LOOPBACK, "--port", str(port), "--quiet"),
        *("--endpoints", bot / ("endpoints-redis.yml" if shared else "endpoints.yml")),
        *("--credentials", bot / "credentials.yml"),
    ]
