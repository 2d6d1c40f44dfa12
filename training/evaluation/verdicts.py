"""Measure the whole Checker, with the starter library alone: `claimlight eval verdicts`."""

import random
import zipfile
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pandas as pd
from sklearn.metrics import f1_score
from tqdm import tqdm

from claimlight.chat.intents import IntentModel
from claimlight.checker import Checker
from claimlight.library.datasets import dataset_files
from claimlight.library.entry import FactCheck
from claimlight.library.store import starter_entries
from claimlight.matching.embedder import Embedder
from claimlight.matching.message import Message
from claimlight.matching.search import EntryIndex
from claimlight.paths import shipped
from claimlight.results import Check

from ..data.corpus import Corpus
from ..data.statements import RIGHT, WRONG, starter_libraries, unseen_statements
from ..matching.corpus import library_of
from .intents import evaluate_questions
from .measures import SEED, Measure, share
from .samples import CHAT_SOURCES

CHAT_PER_SOURCE = 100
RUMOURS_PER_SOURCE = 100


DEPTH = 5


def evaluate(checker_of: Callable[..., Checker], split: str, parts: Sequence[str]) -> list[Measure]:
    with library_of(starter_entries()) as url:
        checker = checker_of(library=url)
        intents = IntentModel.load(shipped("models") / "intents", Embedder())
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


def retrieval(split: str) -> Iterator[Measure]:
    claims_file, dev_tweets, dev_pairs, test_zip = dataset_files("checkthat2020")
    if split == "dev":
        tweets, relevant = _queries(dev_tweets, dev_pairs)
    else:
        with zipfile.ZipFile(test_zip) as archive:
            tweets, relevant = _queries(
                archive.open("tweets.queries.tsv"), archive.open("tweet-vclaim-pairs.qrels")
            )
    entries = [
        FactCheck(row.vclaim, "unrated", wordings=(row.title,), id=row.Index)
        for row in pd.read_csv(claims_file, sep="\t", index_col=0).itertuples()
    ]
    index = EntryIndex.of(Embedder(), entries)
    queries = [Message(tweets[tweet]) for tweet in relevant]
    precisions = [
        average_precision([match.entry.id for match in index.nearest(query, DEPTH)], wanted)
        for query, wanted in zip(queries, relevant.values(), strict=True)
    ]
    yield Measure("CheckThat! 2020: MAP@5", 100 * sum(precisions) / len(precisions), len(queries))


def average_precision(ranked: list[int | None], relevant: set[int]) -> float:
    ranks = [rank for rank, found in enumerate(ranked, start=1) if found in relevant]
    return sum(hits / rank for hits, rank in enumerate(ranks, start=1)) / len(relevant)


def _queries(tweets_file: Any, pairs_file: Any) -> tuple[dict[int, str], dict[int, set[int]]]:
    tweets = pd.read_csv(tweets_file, sep="\t", index_col=0)["tweet_content"].to_dict()
    pairs = pd.read_csv(pairs_file, sep="\t", header=None)
    return tweets, pairs.groupby(0)[2].apply(set).to_dict()
