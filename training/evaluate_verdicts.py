"""Measure the whole Checker, with the starter library alone: `claimlight eval verdicts`."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sklearn.metrics import f1_score
from tqdm import tqdm

from claimlight.chat.intents import IntentModel
from claimlight.checker import Checker
from claimlight.library.store import starter_entries
from claimlight.matching.embedder import shared_embedder
from claimlight.paths import shipped
from claimlight.results import Check

from .corpus import Corpus
from .evaluate_retrieval import retrieval
from .intents.evaluate import evaluate_questions
from .matching.corpus import library_of
from .measures import SEED, Measure, share
from .samples import CHAT_SOURCES
from .statements import RIGHT, WRONG, starter_libraries, unseen_statements

CHAT_PER_SOURCE = 100
RUMOURS_PER_SOURCE = 100


def evaluate(checker_of: Callable[..., Checker], split: str, parts: Sequence[str]) -> list[Measure]:
    with library_of(starter_entries()) as url:
        checker = checker_of(library=url)
        intents = IntentModel.load(shipped("models") / "intents", shared_embedder())
        measures = {
            "statements": statements(checker_of, split),
            "questions": evaluate_questions(intents, split),
            "public": public_sets(checker, checker_of(library=False), split),
            "retrieval": retrieval(split),
        }
        return [measure for part in parts for measure in measures[part]]


def statements(checker_of: Callable[..., Checker], split: str) -> Iterator[Measure]:
    rows = unseen_statements(split)
    for library, entries in starter_libraries().items():
        with library_of(entries) as url:
            checks = _checks(checker_of(library=url), [row.text for row in rows])
        yield from _of_statements(library, list(zip(rows, checks, strict=True)))


def _of_statements(library: str, judged: list[tuple[Any, Check]]) -> Iterator[Measure]:
    claims = [(row, check) for row, check in judged if row.kind in RIGHT]
    groups = {f"Myths and truths, library {library}": claims} | {
        f"  {value}": [(row, check) for row, check in claims if value in (row.kind, row.language)]
        for value in ("myth", "truth", "en", "zh")
    }
    for name, group in groups.items():
        yield share(f"{name}: right", [check.verdict == RIGHT[row.kind] for row, check in group])
        yield share(f"{name}: wrong", [check.verdict == WRONG[row.kind] for row, check in group])
    ordinary = [check.verdict == "fake" for row, check in judged if row.kind == "ordinary"]
    yield share("Ordinary statements called fake", ordinary)
    yield share("Chat given a verdict", [_decided(c) for row, c in judged if row.kind == "chat"])


def public_sets(checker: Checker, wording: Checker, split: str) -> Iterator[Measure]:
    examples = getattr(Corpus.load(), split)
    random.Random(SEED).shuffle(examples)

    def draw(source: str) -> list[Any]:
        return [example for example in examples if example.source == source]

    chat = [example.text for name in CHAT_SOURCES for example in draw(name)[:CHAT_PER_SOURCE]]
    yield share("Public chat given a verdict", list(map(_decided, _checks(checker, chat))))

    unseen = draw("covid_rumor")
    leans = [c.fake_probability >= 0.5 for c in _checks(wording, [one.text for one in unseen])]
    f1 = f1_score([example.label == "fake" for example in unseen], leans, average="macro")
    yield Measure("Classifier on covid_rumor, never trained on: macro F1", 100 * f1, len(unseen))

    for source in ("covid_rumor", "jiaozhen"):
        rumours = [example.text for example in draw(source) if example.label == "fake"]
        checks = _checks(checker, rumours[:RUMOURS_PER_SOURCE])
        unheld = [check for check in checks if check.basis != "fact_check"]
        yield share(f"{source} rumours not in the library: decided", list(map(_decided, unheld)))
        wrong = [check.verdict == "real" for check in unheld if _decided(check)]
        yield share("  wrong, of those decided", wrong)


def _checks(checker: Checker, texts: Sequence[str]) -> list[Check]:
    return [checker.check(text) for text in tqdm(texts, "Checking", leave=False)]


def _decided(check: Check) -> bool:
    return check.verdict in {"fake", "real"}
