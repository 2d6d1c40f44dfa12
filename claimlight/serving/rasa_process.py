"""Run Rasa as a child process that never outlives this one."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from claimlight.gateway.rasa_client import ANSWER_SECONDS
from claimlight.paths import cache_folder, shipped

QUIET_AND_PRIVATE = {
    "RASA_TELEMETRY_ENABLED": "false",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "PYTHONUNBUFFERED": "1",
    "PYTHONWARNINGS": "ignore",
    "SQLALCHEMY_SILENCE_UBER_WARNING": "1",
    # Nothing is written into the package.
    "PYTHONDONTWRITEBYTECODE": "1",
    # Rasa needs no GPU, and TensorFlow would claim all of its memory.
    "CUDA_VISIBLE_DEVICES": "",
}
# Both are 60 seconds by default. Without Rasa's API, its --response-timeout has no effect.
PATIENT = dict.fromkeys(
    ["SANIC_RESPONSE_TIMEOUT", "TICKET_LOCK_LIFETIME"], str(ANSWER_SECONDS + 10)
)


@dataclass(frozen=True)
class Rasa:
    process: subprocess.Popen[bytes]
    log: Path


@contextmanager
def rasa_process(python: Path, *arguments: str | Path, actions_url: str = "") -> Iterator[Rasa]:
    log = cache_folder("rasa") / f"{arguments[0]}.log"
    with tempfile.TemporaryDirectory(prefix="claimlight-") as scratch, log.open("ab") as output:
        own = {"CLAIMLIGHT_ACTIONS_URL": actions_url, "TMPDIR": scratch}
        with subprocess.Popen(
            [python, shipped("bot") / "launch.py", *arguments],
            cwd=scratch,
            env=os.environ | QUIET_AND_PRIVATE | PATIENT | own,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process:
            try:
                yield Rasa(process, log)
            finally:
                # Rasa has nothing to save first.
                process.kill()
