"""Measure the library's search on CheckThat! 2020: find the fact-check that a tweet repeats."""

import zipfile
from collections.abc import Iterator
from typing import Any

import pandas as pd

from claimlight.datasets import dataset_files
from claimlight.library.entry import FactCheck
from claimlight.matching.embedder import shared_embedder
from claimlight.matching.message import Message
from claimlight.matching.search import EntryIndex

from .measures import Measure

DEPTH = 5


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
    index = EntryIndex(shared_embedder(), entries, "checkthat2020")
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
