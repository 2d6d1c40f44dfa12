"""Fetch pretrained models from Hugging Face, once."""

import json
import logging
import re
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError

from claimlight.errors import ClaimlightError, InputError

_NEEDED = ["config.json", "model.safetensors", "tokenizer*.json", "special_tokens_map.json"]
_HUB_NAME = re.compile(r"(?!.*(?:--|\.\.|\.txt$))\w(?:[\w.-]*\w)?(?:/\w(?:[\w.-]*\w)?)?", re.ASCII)
_ESSENTIAL = ["config.json", "model.safetensors", "tokenizer.json"]

# In the config.json of each standard folder that claimlight writes.
FOLDER_FORMAT_KEY, FOLDER_FORMAT = "claimlight_format_version", 1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pretrained:
    name: str
    revision: str | None = None


MINILM = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
MDEBERTA = Pretrained(
    "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli", "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c"
)


def model_folder(model: Pretrained) -> Path:
    """The local folder of a model given by hub name or path. A cached one needs no network."""
    name, revision = model.name, model.revision
    if Path(name).is_dir():
        return _checked(Path(name))
    if not _HUB_NAME.fullmatch(name):
        raise InputError(f"there is no model at {name}")
    if cached := _cached(name, revision):
        return cached
    log.warning("Downloading %s (first use only)", name)
    try:
        snapshot_download(name, revision=revision, allow_patterns=_NEEDED)
    # The hub client lets through whatever its HTTP library raises.
    except Exception as error:
        raise _download_failed(name, type(error).__name__) from error
    if cached := _cached(name, revision):
        return cached
    raise _download_failed(name, f"it needs {', '.join(_ESSENTIAL)}")


def refuse_newer_format(name: str, config: dict) -> None:
    if (version := config.get(FOLDER_FORMAT_KEY, FOLDER_FORMAT)) != FOLDER_FORMAT:
        raise ClaimlightError(f"{name} has model format {version}; upgrade claimlight to open it")


def _checked(folder: Path) -> Path:
    try:
        refuse_newer_format(str(folder), json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError) as error:
        raise InputError(f"{folder} holds no readable config.json, so it is no model") from error
    return folder


def _cached(name: str, revision: str | None) -> Path | None:
    try:
        folder = Path(
            snapshot_download(
                name, revision=revision, allow_patterns=_NEEDED, local_files_only=True
            )
        )
    except LocalEntryNotFoundError:
        return None
    return folder if all((folder / file).exists() for file in _ESSENTIAL) else None


def _download_failed(name: str, cause: str) -> ClaimlightError:
    return ClaimlightError(
        f"could not download {name} from huggingface.co ({cause}). "
        "The first use needs a network connection; check it and try again"
    )
