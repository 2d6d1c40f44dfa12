"""Write results as they come, so that a killed run goes on where it stopped."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from claimlight.inference.spec import WEIGHTS_FILE, digest
from claimlight.paths import shipped, shipped_classifier
from claimlight.probe.limits import Limits

Item = TypeVar("Item")
Record = dict[str, Any]


def journalled(path: Path, items: Sequence[Item], work: Callable[[Item], Record]) -> list[Record]:
    """A record for each item, in order. Those already in the file are not made again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab+") as file:
        file.seek(0)
        whole, end, _ = file.read().rpartition(b"\n")
        file.truncate(len(whole + end))
        records = [json.loads(line) for line in whole.splitlines()][: len(items)]
        left = items[len(records) :]
        for item in tqdm(left, path.stem, len(items), initial=len(records), leave=False):
            records.append(work(item))
            file.write(json.dumps(records[-1], ensure_ascii=False).encode() + b"\n")
            file.flush()
    return records


def run_name(classifier: Path | None, texts: Sequence[str]) -> str:
    """Name a run by its weights, synonyms, limits and messages, so only the same one resumes."""
    weights = (classifier or shipped_classifier()) / WEIGHTS_FILE
    files = [weights, *sorted((shipped("data") / "synonyms").glob("*.txt"))]
    return digest([file.read_bytes() for file in files], Limits(), texts)[:8]
