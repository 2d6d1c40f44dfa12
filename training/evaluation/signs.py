"""Measure signs and scams, with the starter library alone: `claimlight eval signs`."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from tqdm import tqdm

from claimlight.checker import Checker
from claimlight.library.store import starter_entries
from claimlight.results import Check

from ..data.examples import Split
from ..data.forwards import forwards
from ..matching.corpus import library_of
from ..signs.examples import SignExample, chat, held_out_scams, labelled
from ..signs.thresholds import is_labelled
from .measures import SEED, Measure, share

CHAT_MESSAGES = 500

CheckAll = Callable[[Sequence[str]], list[Check]]


def evaluate(
    checker_of: Callable[..., Checker], split: Split, limit: int | None, out: Path
) -> Iterator[Measure]:
    """Take the measures, and write every Check to `out` so that the replies can be read."""
    out.mkdir(parents=True, exist_ok=True)
    path = out / f"{split}.jsonl"
    with library_of(starter_entries()) as url, path.open("w", encoding="utf-8") as log:
        checker = checker_of(library=url)

        @cache
        def check(text: str) -> Check:
            result = checker.check(text)
            print(json.dumps(result.to_dict(), ensure_ascii=False), file=log, flush=True)
            return result

        def check_all(texts: Sequence[str]) -> list[Check]:
            return [check(text) for text in tqdm(texts[:limit], "Checking", leave=False)]

        messages = list(labelled(split))
        yield from _forwards(check_all, split, messages)
        yield from _scams(check_all, [*held_out_scams(split), *messages])
        talk = random.Random(SEED).sample([one.text for one in chat(split)], CHAT_MESSAGES)
        judged = [bool(one.signs) or one.verdict in ("fake", "real") for one in check_all(talk)]
        yield share("Ordinary chat with a sign or a verdict", judged)
    yield from _against_labels(checker_of(library=False), messages[:limit])


def _forwards(
    check_all: CheckAll, split: Split, messages: Sequence[SignExample]
) -> Iterator[Measure]:
    rumours, truths = (
        check_all([one.text for one in forwards() if (one.split, one.verdict) == (split, verdict)])
        for verdict in ("RUMOR", "NOT_RUMOR")
    )
    groups = {
        "Cofacts' rumours": rumours,
        "Cofacts' rumours with words": [one for one in rumours if not one.obstacle],
        "CLAN's posts": check_all([one.text for one in messages if one.source == "clan"]),
    }
    for name, checks in groups.items():
        helped = [one.basis == "fact_check" or one.scam or bool(one.signs) for one in checks]
        yield share(f"{name}: given a fact-check, a scam warning or a sign", helped)
    for name, checks in {"rumours": rumours, "true messages": truths}.items():
        yield share(f"Cofacts' {name}: with a sign", [bool(one.signs) for one in checks])
        yield share(f"Cofacts' {name}: called fake", [one.verdict == "fake" for one in checks])
        yield share(f"Cofacts' {name}: called a scam", [one.scam for one in checks])


def _scams(check_all: CheckAll, messages: Sequence[SignExample]) -> Iterator[Measure]:
    for language in ("en", "zh"):
        own = [one for one in messages if one.language == language]
        real = [one.text for one in own if one.is_scam and one.source != "written scam"]
        yield share(f"Real scams, {language}: caught", [one.scam for one in check_all(real)])
        for label in ("scam", "notice", "warning"):
            checks = check_all([one.text for one in own if one.source == f"written {label}"])
            name = f"Model-written {label}s, {language}"
            yield share(f"{name}: called a scam", [one.scam for one in checks])
            yield share(f"{name}: called fake", [one.verdict == "fake" for one in checks])


def _against_labels(checker: Checker, messages: Sequence[SignExample]) -> Iterator[Measure]:
    both = [(one, checker.check(one.text).signs) for one in tqdm(messages, "Tagging", leave=False)]
    right = [is_labelled(sign, one.signs) for one, shown in both for sign in shown]
    found = [is_labelled(sign, shown) for one, shown in both for sign in one.signs]
    yield share("Signs shown that are labelled, with that kind", right)
    yield share("Labelled signs that are shown", found)
