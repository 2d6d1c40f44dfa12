"""Install and train Rasa, and run it as a child process that never outlives this one."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from uv import find_uv_bin

from claimlight.chat.bot import ANSWER_SECONDS
from claimlight.errors import ClaimlightError
from claimlight.paths import cache_folder, shipped
from claimlight.settings import Settings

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


MODEL_INPUTS = ("requirements.txt", "config.yml", "domain.yml", "routing.py", "data/*.yml")


@dataclass(frozen=True)
class Rasa:
    process: subprocess.Popen[bytes]
    log: Path


@contextmanager
def rasa_process(python: Path, *arguments: str | Path, actions_url: str = "") -> Iterator[Rasa]:
    log = cache_folder("rasa") / f"{arguments[0]}.log"
    with tempfile.TemporaryDirectory(prefix="claimlight-") as scratch, log.open("ab") as output:
        own = {"CLAIMLIGHT_ACTIONS_URL": actions_url, "TMPDIR": scratch}
        own["CLAIMLIGHT_LOG_TEXT"] = str(int(Settings().log_text))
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


def prepare_rasa() -> tuple[Path, Path]:
    """Return Rasa's Python and its model, building each again if its inputs have changed."""
    with FileLock(cache_folder("rasa") / "setup.lock"):
        python = _environment()
        return python, _model(python)


def _environment() -> Path:
    folder = cache_folder("rasa") / f"environment-{_digest(['requirements.txt'])}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    finished = folder / "finished"
    if not (finished.exists() and python.exists()):
        print("Installing Rasa in its own environment (first use only, 2.5 GB)", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        _uv("venv", "--no-project", "--python", "3.10", str(folder))
        # Without bytecode, Rasa takes three times as long to start wherever it cannot write any.
        _uv("pip", "sync", "--compile-bytecode", "--python", str(python), "requirements.txt")
        finished.touch()
    return python


def _uv(*arguments: str) -> None:
    # In the bot's folder, .python-version lets uv find a Python 3.10 that pyenv installed.
    command = [find_uv_bin(), *arguments]
    if subprocess.run(command, cwd=shipped("bot"), stdout=sys.stderr, check=False).returncode:
        raise ClaimlightError(
            "could not install Rasa (uv's message is above). "
            "The first use needs a network connection and 3 GB of disk; check them and try again"
        )


def _model(python: Path) -> Path:
    model = cache_folder("rasa") / f"model-{_digest(MODEL_INPUTS)}.tar.gz"
    if not model.exists():
        print("Training Rasa's model (first use only, under a minute)", file=sys.stderr)
        bot = shipped("bot")
        options: list[str | Path] = ["--config", bot / "config.yml", "--domain", bot / "domain.yml"]
        options += ["--data", bot / "data", "--out", model.parent, "--fixed-model-name", "partial"]
        with rasa_process(python, "train", *options) as training:
            if training.process.wait():
                raise ClaimlightError(f"could not train Rasa's model; see {training.log}")
        model.with_name("partial.tar.gz").replace(model)
    return model


def _digest(patterns: Iterable[str]) -> str:
    paths = sorted(path for pattern in patterns for path in shipped("bot").glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]
