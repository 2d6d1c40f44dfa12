"""`claimlight serve`: the web server, Rasa and the action webhook, started and stopped together."""

import logging
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Thread

from flask import Flask
from huggingface_hub.utils import disable_progress_bars

from claimlight.channels.apps import configured_channels
from claimlight.channels.courier import Courier
from claimlight.chat.bot import Bot
from claimlight.chat.conversations import Conversations
from claimlight.chat.reception import Reception
from claimlight.checker import WARM_UP
from claimlight.errors import ClaimlightError
from claimlight.inference.hub import model_folder
from claimlight.parts import Parts
from claimlight.paths import shipped
from claimlight.probe.generators import XLM_ROBERTA
from claimlight.server.admission import LONG_WORKING, WORKING
from claimlight.server.chores import start_chores
from claimlight.server.listeners import LOOPBACK, address_of, free_port, listen, serve_in_background
from claimlight.server.logs import start_logging
from claimlight.server.rasa import prepare_rasa, rasa_process
from claimlight.server.services import Services
from claimlight.server.supervisor import keep_restarting, wait_for_an_answer, wait_until_it_fails
from claimlight.settings import Settings
from claimlight.web.app import THREADS, create_app

# At the start. What is not indexed by then reaches readers while they are served.
SECONDS_TO_INDEX = 180


def serve(parts: Parts, create_webhook: Callable[[Services], Flask], host: str, port: int) -> None:
    """Run until interrupted."""
    settings = Settings()
    # The port and the stores are tried first, so that a fault shows before minutes of set-up.
    with listen(host, port) as public, listen(LOOPBACK, 0) as private:
        conversations = Conversations(settings.redis_url)
        channels, services = configured_channels(settings), Services(parts)
        python, model = prepare_rasa()
        rasa_port = free_port()
        client = Bot(f"http://{LOOPBACK}:{rasa_port}")
        options = _rasa_options(model, rasa_port, shared=bool(settings.redis_url))
        actions_url = f"{address_of(private)}/webhook"
        start = partial(rasa_process, python, "run", *options, actions_url=actions_url)
        print("Starting Rasa and loading the models", file=sys.stderr)
        with start() as rasa:
            parts.search().index_in_background()
            services.checker.check(WARM_UP)
            parts.search().catch_up(SECONDS_TO_INDEX)
            # A chat request waits for its action, so the two cannot share a pool of threads.
            serve_in_background(create_webhook(services), private, WORKING + LONG_WORKING + 2)
            wait_for_an_answer(client, rasa)
            start_logging(settings)
            couriers = [Courier(one, Reception(client, services), settings) for one in channels]
            web_app = create_app(services, client, conversations, settings, couriers)
            serve_in_background(web_app, public, THREADS, settings.public_url)
            print(f"claimlight is ready at {address_of(public)} (Ctrl-C stops it)", flush=True)
            print(_about_editors(services, settings, address_of(public)), file=sys.stderr)
            start_chores(services.desk, couriers, settings)
            for channel in channels:
                print(f"It answers on {channel.name} too", file=sys.stderr)
            Thread(target=_download_the_generator, daemon=True).start()
            wait_until_it_fails(client, rasa)
        keep_restarting(start, client)


def _download_the_generator() -> None:
    """Fetch it beside the running bot, so that no later start needs a network."""
    disable_progress_bars()
    try:
        model_folder(XLM_ROBERTA)
    except ClaimlightError as error:
        logging.getLogger(__name__).warning("Verdicts cannot be tested yet: %s", error)


def _about_editors(services: Services, settings: Settings, address: str) -> str:
    if not (settings.editor_password or services.desk.accounts.all()):
        return "The editors' page is closed; set CLAIMLIGHT_EDITOR_PASSWORD to open it"
    return f"The editors' page is at {settings.public_url or address}/editor/"


def _rasa_options(model: Path, port: int, shared: bool) -> list[str | Path]:
    bot = shipped("bot")
    return [
        *("--model", model, "--interface", LOOPBACK, "--port", str(port), "--quiet"),
        *("--endpoints", bot / ("endpoints-redis.yml" if shared else "endpoints.yml")),
        *("--credentials", bot / "credentials.yml"),
    ]
