"""Where shipped files are read from, and where caches and user data are written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path, user_data_path

from claimlight.errors import InputError
from claimlight.settings import Settings


def shipped(folder: str) -> Path:
    """One of the folders installed with the package: `bot`, `data` or `models`."""
    return Path(str(files(f"claimlight.{folder}")))


def shipped_classifier() -> Path:
    return shipped("models") / "classifier"


def model_or_shipped(folder: str | os.PathLike[str] | None, name: str) -> Path:
    path = Path(folder) if folder else shipped("models") / name
    if not path.is_dir():
        raise InputError(f"there is no {name} folder at {path}")
    return path


def cache_folder(name: str) -> Path:
    return _made((_in_home("cache") or user_cache_path("claimlight")) / name)


def user_data_folder() -> Path:
    return _made(_in_home("data") or user_data_path("claimlight"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file to write, which replaces `path` only once it is whole."""
    partial = path.with_name(f".{uuid4().hex}{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _in_home(name: str) -> Path | None:
    home = Settings().home
    return home.expanduser().resolve() / name if home else None


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder
