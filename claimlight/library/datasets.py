"""Find a public data set's files: in CLAIMLIGHT_DATA, or downloaded from their pinned URLs."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
import pooch
import requests

from claimlight.errors import ClaimlightError
from claimlight.paths import cache_folder, shipped
from claimlight.settings import Settings


def catalogue() -> dict[str, Any]:
    return json.loads((shipped("data") / "datasets.json").read_text(encoding="utf-8"))


def data_folder() -> Path:
    return Settings().data or cache_folder("datasets")


def dataset_files(name: str) -> list[Path]:
    return [fetch(entry) for entry in catalogue()[name]["files"]]


def read_dataset_table(path: Path, **options: Any) -> list[dict[Any, Any]]:
    """Read a CSV file with every cell as text."""
    return pd.read_csv(path, dtype=str, keep_default_na=False, **options).to_dict("records")


def fetch(entry: dict[str, Any]) -> Path:
    path = data_folder() / entry["path"]
    if not path.exists():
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
