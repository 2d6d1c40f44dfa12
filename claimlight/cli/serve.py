"""`claimlight serve`"""

import signal
import sys
from argparse import Namespace
from contextlib import suppress
from typing import Any

from claimlight.cli.arguments import add_model_options, chosen_models, port
from claimlight.parts import Parts


def register(commands: Any) -> None:
    parser = commands.add_parser("serve", help="start the chat bot and the API")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=port, default=8000, help="default: %(default)s")
    add_model_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from claimlight.actions.webhook import create_webhook
    from claimlight.server.services import SECONDS_PER_CHECK
    from claimlight.server.stack import serve

    # SIGINT is named too because a shell starts background jobs with it ignored.
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    parts = Parts(**chosen_models(arguments), seconds_per_check=SECONDS_PER_CHECK)
    with suppress(KeyboardInterrupt):
        serve(parts, create_webhook, arguments.host, arguments.port)
    print("Stopped", file=sys.stderr)
