"""How many more real messages a large library answers: `claimlight eval library`."""

import json
import random
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from tqdm import tqdm

from claimlight.checker import Checker
from claimlight.library.collections import COLLECTIONS, fetch_collection
from claimlight.library.datasets import dataset_files
from claimlight.library.entry import FactCheck
from claimlight.library.store import starter_entries
from claimlight.results import Check, evidence_of

from ..data.examples import Split
from ..data.forwards import forwards
from ..matching.corpus import Corpus, library_of
from ..matching.trials import Trial
from .measures import SEED, Measure, share


def evaluate(
    checker_of: Callable[..., Checker], split: Split, limit: int, out: Path
) -> Iterator[Measure]:
    """Take the measures, and write every Check to `out` so that the matches can be reviewed."""
    out.mkdir(parents=True, exist_ok=True)
    groups, starter = _messages(split, limit), list(starter_entries())
    for name, entries in {"starter": starter, "large": starter + collected()}.items():
        with library_of(entries) as url, (out / f"{name}.jsonl").open("w", encoding="utf-8") as log:
            checker = checker_of(library=url)
            for group, texts in groups.items():
                checks = [checker.check(text) for text in tqdm(texts, "Checking", leave=False)]
                for check in checks:
                    row = {"group": group, "check": check.to_dict()}
                    print(json.dumps(row, ensure_ascii=False), file=log, flush=True)
                yield from _measures(f"{group}, {len(entries):,} entries", checks)


@cache
def collected() -> list[FactCheck]:
    """Every public collection, without Cofacts' held-out forwards and their versions."""
    rows = map(json.loads, dataset_files("cofacts")[0].read_bytes().splitlines())
    held_out = {
        row["url"] for row, one in zip(rows, forwards(), strict=True) if one.split != "train"
    }
    entries = (entry for name in COLLECTIONS for entry in fetch_collection(name).entries)
    return [entry for entry in entries if entry.url not in held_out]


def _messages(split: Split, limit: int) -> dict[str, list[str]]:
    corpus, own = Corpus.load(), [one for one in forwards() if one.split == split]
    random.Random(SEED).shuffle(own)
    english, chinese = (Trial.of(corpus, one, split, limit).groups for one in ("en", "zh"))
    groups = {
        "LINE rumours": [one.text for one in own if one.verdict == "RUMOR"],
        "True LINE forwards": [one.text for one in own if one.verdict == "NOT_RUMOR"],
        "Weibo rumours": [one.text for one in chinese["checked"]],
        "CLAN posts": [one.text for one in english["clan"]],
        "CheckThat! tweets": [one.text for one in english["checkthat"]],
    }
    return {name: texts[:limit] for name, texts in groups.items()}


def _measures(name: str, checks: list[Check]) -> Iterator[Measure]:
    matches = [{one.match for one in evidence_of(check)} for check in checks]
    yield share(f"{name}: given a fact-check", ["sure" in own for own in matches])
    yield share(f"{name}: offered possible matches", ["possible" in own for own in matches])
    for verdict in ("fake", "real"):
        called = [(one.verdict, one.basis) == (verdict, "fact_check") for one in checks]
        yield share(f"{name}: called {verdict} by a fact-check", called)
