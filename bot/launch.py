"""Run Rasa's command line, and end as soon as the process that started it does."""

import logging
import os
import sys
import threading
from typing import Any

from rasa.__main__ import main


def exit_with_parent() -> None:
    """Exit when standard input closes, which it does however the parent ends."""
    os.read(0, 1)
    os._exit(1)


def record_without_text(*arguments: Any, **options: Any) -> logging.LogRecord:
    """Make a log record of only the place and kind of error, as Rasa's quote users' messages."""
    record = logging.LogRecord(*arguments, **options)
    error = sys.exc_info()[0]
    record.msg = f"{record.module}:{record.lineno} {error.__name__ if error else ''}"
    record.args = record.exc_info = None
    return record


if __name__ == "__main__":
    threading.Thread(target=exit_with_parent, daemon=True).start()
    if sys.argv[1] == "run" and os.environ.get("CLAIMLIGHT_LOG_TEXT") != "1":
        print("Details are left out, as they may quote messages. CLAIMLIGHT_LOG_TEXT=1 keeps them.")
        logging.setLogRecordFactory(record_without_text)
    main()
