"""`claimlight channels`"""

from argparse import Namespace
from typing import Any

from claimlight.cli.terminal import printable
from claimlight.errors import ClaimlightError, InputError
from claimlight.settings import Settings


def register(commands: Any) -> None:
    summary = "say whether the settings for Telegram, WhatsApp and LINE work"
    commands.add_parser("channels", help=summary, description=summary).set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from claimlight.channels.apps import configured_channels

    if not (channels := configured_channels(Settings())):
        raise InputError("no app's token is set; see docs/apps.md")
    failing = []
    for channel in channels:
        for is_good, finding in channel.diagnose():
            print(
                f"{channel.name}: {'ok' if is_good else 'FAULT'}: {printable(finding)}", flush=True
            )
            failing += [] if is_good else [channel.name]
    if failing:
        raise ClaimlightError(f"the settings do not work for {', '.join(dict.fromkeys(failing))}")
