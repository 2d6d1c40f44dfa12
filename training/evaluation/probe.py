"""Measure the probe, on posts of the public sets: `claimlight eval probe`."""

import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean, median
from typing import Any

import regex

from claimlight.checker import WARM_UP, Checker

from ..matching.corpus import Corpus, library_of
from ..matching.trials import Trial
from .journal import Record, journalled, run_name
from .measures import Measure, share

CHECKED_POSTS = {"en": "clan", "zh": "cofacts"}
IN_TIME = 10

# Written apart from the probe's own locks, so that it can find what they miss.
_NUMBER_OR_NEGATION = regex.compile(
    r"\d+|[零一二两三四五六七八九十百千万亿半不没无非未别勿莫否]|n['’]t\b|\b(?:no|not|never|none"
    r"|nor|neither|nothing|nobody|without|cannot|one|two|three|four|five|six|seven|eight|nine|ten"
    r"|hundreds?|thousands?|millions?|billions?|half)\b"
)


def evaluate(
    classifier: Path | None, texts: Mapping[str, list[str]], modes: Sequence[str], out: Path
) -> Iterator[Measure]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        checker = Checker(classifier=classifier, library=f"sqlite:///{scratch}/library.db")
        checker.probe(WARM_UP)
        for mode in modes:
            for language, own in texts.items():
                path = out / f"{mode}-{language}-{run_name(classifier, own)}.jsonl"
                probes = journalled(
                    path, own, partial(_probe, checker, constrained=mode == "constrained")
                )
                yield from _measures(f"{mode}, {language}", probes)


def evaluate_on_verdicts(
    classifier: Path | None, split: str, limit: int, out: Path
) -> Iterator[Measure]:
    """Probe real posts that a fact-check decides, in a library of the posts' own entries."""
    corpus = Corpus.load()
    for language, group in CHECKED_POSTS.items():
        posts = Trial.of(corpus, language, split, None).groups.get(group, [])
        with library_of(corpus.libraries[language][one.entries[0]] for one in posts) as url:
            checker = Checker(classifier=classifier, library=url)
            checker.probe(WARM_UP)
            decided = (one.text for one in posts if checker.check(one.text).basis == "fact_check")
            texts = list(islice(decided, limit))
            path = out / f"verdict-{language}-{run_name(classifier, texts)}.jsonl"
            probes = journalled(path, texts, partial(_probe, checker, target="verdict"))
        in_time = [bool(one["paraphrases"]) and one["seconds"] <= IN_TIME for one in probes]
        yield share(f"verdict, {language}: claim reworded in {IN_TIME} s", in_time)
        yield from _measures(f"verdict, {language}", probes)


def _probe(checker: Checker, text: str, **options: Any) -> Record:
    started = time.perf_counter()
    probe = checker.probe(text, **options)
    return probe.to_dict() | {"seconds": time.perf_counter() - started}


def _measures(name: str, probes: Sequence[Record]) -> Iterator[Measure]:
    shown = [(probe, one) for probe in probes for one in probe["paraphrases"]]
    flips = [probe for probe in probes if probe["outcome"] == "flipped"]
    yield share(f"{name}: got a paraphrase", [bool(probe["paraphrases"]) for probe in probes])
    broken = [_facts(probe["text"]) != _facts(one["text"]) for probe, one in shown]
    yield share(f"{name}: paraphrases with a number or negation changed", broken)
    for outcome in ("flipped", "inconclusive"):
        yield share(f"{name}: {outcome}", [probe["outcome"] == outcome for probe in probes])
    verdicts = [(p["verdict"], {one["verdict"] for one in p["paraphrases"]}) for p in probes]
    yield share(f"{name}: whole verdict changed", [bool(new - {old}) for old, new in verdicts])
    reversed_ = [
        old in {"fake", "real"} and {old, *new} >= {"fake", "real"} for old, new in verdicts
    ]
    yield share(f"{name}: whole verdict reversed", reversed_)
    changed = [100 * len(flip["paraphrases"][0]["edits"]) / flip["pieces"] for flip in flips]
    yield Measure(f"{name}: pieces changed in a flip", fmean(changed or [0]), len(flips))
    yield Measure(f"{name}: mean queries", fmean(p["queries"] for p in probes), len(probes), "")
    seconds = sorted(probe["seconds"] for probe in probes)
    yield Measure(f"{name}: median time", median(seconds), len(probes), " s")
    yield Measure(f"{name}: 95th percentile", seconds[len(seconds) * 95 // 100], len(probes), " s")


def _facts(text: str) -> Counter[str]:
    return Counter(_NUMBER_OR_NEGATION.findall(text.lower()))
