"""Find a public data set's files: in CLAIMLIGHT_DATA, or downloaded from their pinned URLs."""

import hashlib
import json
import sys
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd
import pooch
import requests

from claimlight.errors import ClaimlightError
from claimlight.library.converting import CONVERTERS, Converter
from claimlight.paths import cache_folder, replacing, shipped
from claimlight.settings import Settings

WAIT_SECONDS = 60


def catalogue() -> dict[str, Any]:
    return json.loads((shipped("data") / "datasets.json").read_text(encoding="utf-8"))


def data_folder() -> Path:
    return Settings().data or cache_folder("datasets")


def dataset_files(name: str) -> list[Path]:
    return [fetch(entry, CONVERTERS.get(name)) for entry in catalogue()[name]["files"]]


def read_dataset_table(path: Path, **options: Any) -> list[dict[Any, Any]]:
    """Read a CSV file with every cell as text."""
    return pd.read_csv(path, dtype=str, keep_default_na=False, **options).to_dict("records")


def fetch(entry: dict[str, Any], converter: Converter | None = None) -> Path:
    """Find a file and check it. Nothing is downloaded into CLAIMLIGHT_DATA."""
    path = data_folder() / entry["path"]
    if not path.exists():
        if converter and not Settings().data:
            return derive(entry, converter)
        if "url" not in entry:
            raise ClaimlightError(
                f"{path} is missing. It is converted from its source, not downloaded: "
                f"see 'Data' in docs/training.md, and run `{entry['command']}`"
            )
        if Settings().data:
            raise ClaimlightError(f"{path} is missing from CLAIMLIGHT_DATA")
        download(entry["url"], entry["sha256"], path)
    if pooch.file_hash(str(path)) != entry["sha256"]:
        raise ClaimlightError(f"{path} does not match its checksum; remove or replace it")
    return path


def download(url: str, sha256: str | None, path: Path) -> None:
    try:
        pooch.retrieve(url, sha256, fname=path.name, path=path.parent, progressbar=True)
    except requests.RequestException as error:
        raise ClaimlightError(f"could not download {url}; check the network connection") from error
    except ValueError as error:
        raise ClaimlightError(f"the download of {url} does not match its checksum") from error


def derive(entry: dict[str, Any], converter: Converter) -> Path:
    """Download a file's sources and convert them. Nothing is written unless its checksum holds."""
    sources = [_content(url) for url in entry["derived_from"]]
    try:
        converted = converter(*sources).encode()
    except (BadZipFile, KeyError, ValueError) as error:
        raise ClaimlightError(f"cannot read the source of {entry['path']}: {error}") from error
    if hashlib.sha256(converted).hexdigest() != entry["sha256"]:
        raise ClaimlightError(f"the conversion to {entry['path']} does not match its checksum")
    target = data_folder() / entry["path"]
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as partial:
        partial.write_bytes(converted)
    return target


def _content(url: str) -> bytes:
    print(f"Downloading {url}", file=sys.stderr)
    try:
        response = requests.get(url, timeout=WAIT_SECONDS)
        response.raise_for_status()
    except requests.RequestException as error:
        raise ClaimlightError(f"could not download {url}: {error}") from error
    return response.content
