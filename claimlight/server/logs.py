"""Logs as JSON lines on standard error, with no message text in them."""

import json
import logging
import traceback
from datetime import UTC, datetime

from claimlight.settings import Settings


class JsonLines(logging.Formatter):
    """Formats a record as JSON. An exception may quote a message, so only type and place stay."""

    def __init__(self, with_text: bool) -> None:
        super().__init__()
        self._with_text = with_text

    def format(self, record: logging.LogRecord) -> str:
        is_plain = self._with_text or record.name.startswith("claimlight")
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": record.getMessage() if is_plain else f"{record.module}:{record.lineno}",
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            line["error"] = repr(error) if self._with_text else type(error).__name__
            line["stack"] = [f"{frame.filename}:{frame.lineno}" for frame in frames]
        return json.dumps(line)


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(settings.log_text))
    handler.setLevel(settings.log_level.upper())
    logging.basicConfig(handlers=[handler], force=True)
    # Were it below the handler's level, Flask would add a handler of its own, which quotes errors.
    logging.getLogger("claimlight").setLevel(handler.level)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
