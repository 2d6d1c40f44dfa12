"""What the benchmarks work on. All of it ships with claimlight, so nothing is downloaded."""

import csv
import random
from collections.abc import Iterator
from functools import cache

from claimlight.inference.hub import MINILM
from claimlight.inference.vocabulary import load_vocabulary
from claimlight.library.entry import FactCheck
from claimlight.paths import shipped
from claimlight.text.normalising import normalise_for_search, terms

from ..evaluation.measures import SEED


@cache
def statements(language: str | None = None, kinds: tuple[str, ...] = ()) -> list[str]:
    """Shuffled myths, truths, ordinary statements and chat."""
    with (shipped("data") / "statements" / "dev.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    random.Random(SEED).shuffle(rows)
    chosen = (row for row in rows if language in (None, row["language"]))
    return [row["text"] for row in chosen if not kinds or row["kind"] in kinds]


def of_length(pieces: int, count: int) -> list[str]:
    """English statements, joined and cut to that many pieces."""
    vocabulary, rng, texts = load_vocabulary(MINILM), random.Random(SEED), []
    for _ in range(count):
        text = " ".join(rng.sample(statements("en"), pieces // 5))
        texts.append(text[: vocabulary.encode(text).offsets[pieces - 1][1]])
    return texts


def filler(count: int) -> Iterator[FactCheck]:
    """Meaningless claims from the statements' own words, so that a search has much to rank."""
    words = sorted(
        {term for text in statements("en") for term in terms(normalise_for_search(text))}
    )
    rng = random.Random(SEED)
    for number in range(count):
        yield FactCheck(
            " ".join(rng.sample(words, 3)), "false", url=f"https://example.org/{number}"
        )
