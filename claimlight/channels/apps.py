"""Find the apps whose tokens are set. An app's SDK is imported only then."""

from importlib import import_module

from claimlight.channels.channel import Channel
from claimlight.settings import Settings

APPS = {"telegram": "Telegram", "whatsapp": "WhatsApp", "line": "Line"}


def configured_channels(settings: Settings) -> list[Channel]:
    named = {variable.partition("_")[0] for variable in settings.model_fields_set}
    kinds = (
        getattr(import_module(f"claimlight.channels.{one}"), APPS[one])
        for one in APPS
        if one in named
    )
    return [channel for kind in kinds if (channel := kind.configured(settings))]
