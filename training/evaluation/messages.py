"""Measure the whole Checker on real messages: `claimlight eval messages`."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from tqdm import tqdm

from claimlight.checker import WARM_UP, Checker
from claimlight.results import VERDICT_OF_RATING, Check, evidence_of

from ..matching.corpus import Corpus, library_of
from ..matching.sources import Post
from ..matching.trials import POSTS, REFUTERS, SPREADERS, TRIMMED, Trial
from .measures import Measure, share


class Outcome(NamedTuple):
    check: Check
    about: set[str]
    seconds: float

    @property
    def is_shown(self) -> bool:
        return any(one.publisher in self.about for one in evidence_of(self.check))

    @property
    def is_decided(self) -> bool:
        """Whether the right fact-check decided it, with the verdict that its rating gives."""
        return any(
            one.publisher in self.about
            and VERDICT_OF_RATING.get(one.rating, "unsure") == claim.verdict == self.check.verdict
            for claim in self.check.claims
            if claim.basis == "fact_check"
            for one in claim.evidence
        )


def evaluate(
    checker_of: Callable[..., Checker],
    languages: Sequence[str],
    split: str,
    limit: int | None,
    out: Path,
) -> Iterator[Measure]:
    corpus = Corpus.load()
    out.mkdir(parents=True, exist_ok=True)
    for language in languages:
        trial = Trial.of(corpus, language, split, limit)
        present, absent = (_check_all(checker_of, trial, whole, out) for whole in (True, False))
        yield from _measures(trial, present, absent)


def _check_all(
    checker_of: Callable[..., Checker], trial: Trial, is_whole: bool, out: Path
) -> dict[Post, Outcome]:
    outcomes = {}
    path = out / f"{trial.language}-{'with' if is_whole else 'without'}-entries.jsonl"
    with library_of(trial.entries(is_whole)) as url, path.open("w", encoding="utf-8") as file:
        checker = checker_of(library=url)
        checker.check(WARM_UP)
        for post in tqdm(trial.posts(is_whole), "Checking", leave=False):
            started = time.perf_counter()
            check, about = checker.check(post.text), trial.corpus.about(post)
            outcomes[post] = Outcome(check, about, time.perf_counter() - started)
            row = {"post": post.id, "about": sorted(about), "check": check.to_dict()}
            print(json.dumps(row, ensure_ascii=False), file=file, flush=True)
    return outcomes


def _measures(
    trial: Trial, present: dict[Post, Outcome], absent: dict[Post, Outcome]
) -> Iterator[Measure]:
    for group, posts in trial.groups.items():
        own = [present[post] for post in posts]
        if name := POSTS.get(group):
            strays = [absent[post].check for post in posts]
            yield share(f"{name}: right fact-check shown", [one.is_shown for one in own])
            paired = [present[post]._replace(about={*post.entries}).is_shown for post in posts]
            yield share(f"{name}: the very one that its data set names", paired)
            yield share(f"{name}: decided by it, rightly", [one.is_decided for one in own])
            decided = [check.basis == "fact_check" for check in strays]
            yield share(f"{name}: with no entry, decided by another's", decided)
            offered = [bool(evidence_of(check)) for check in strays]
            yield share(f"{name}: with no entry, shown another's", offered)
        elif name := SPREADERS.get(group):
            yield share(f"{name}: called fake by its fact-check", [one.is_decided for one in own])
        elif name := REFUTERS.get(group):
            yield share(f"{name}: called fake", [one.check.verdict == "fake" for one in own])
        else:
            yield share(f"{TRIMMED[group]}: gets its answer", [one.is_decided for one in own])

    library = trial.corpus.libraries[trial.language]
    false = [
        post
        for group, posts in trial.groups.items()
        for post in posts
        if group not in REFUTERS | TRIMMED and library[post.entries[0]].rating == "false"
    ]
    for run, where in [(present, "with"), (absent, "without")]:
        called_real = [run[post].check.verdict == "real" for post in false if post in run]
        yield share(f"False messages called real, {trial.language}, {where} entries", called_real)
    times = [1000 * one.seconds for one in present.values()]
    title = f"Time for a check, {trial.language}, {len(library):,} entries"
    yield Measure(f"{title}: median", median(times), len(times), " ms")
    yield Measure(f"{title}: mean", mean(times), len(times), " ms")
