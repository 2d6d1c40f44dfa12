"""Download Weibo21 and convert it to JSON Lines: `python -m claimlight.training.convert_weibo21`.

Its authors publish it as pickles, and opening a pickle can run code. So this is a step that
people take on purpose, and training never takes it for them.
"""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from claimlight.errors import ClaimlightError
from claimlight.library.datasets import catalogue, data_folder, download, fetch


def convert(pickles: Sequence[Path]) -> str:
    lines = []
    for path in pickles:
        for row in pd.read_pickle(path).itertuples():
            post = {"text": row.content, "label": int(row.label), "category": row.category}
            lines.append(json.dumps({**post, "split": path.stem}, ensure_ascii=False) + "\n")
    return "".join(lines)


def main() -> None:
    (entry,) = catalogue()["weibo21"]["files"]
    target = data_folder() / entry["path"]
    with tempfile.TemporaryDirectory() as scratch:
        pickles = [Path(scratch, url.rpartition("/")[2]) for url in entry["derived_from"]]
        for url, path in zip(entry["derived_from"], pickles, strict=True):
            download(url, None, path)
        converted = convert(pickles)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(converted.encode())
    print(f"Wrote {fetch(entry)}; its checksum matches")


if __name__ == "__main__":
    try:
        main()
    except ClaimlightError as error:
        sys.exit(f"claimlight: {error}")
