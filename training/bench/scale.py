"""A library of 100,000 entries beside one of 10,000: a check, an editor's change, and a restart."""

import os
import random
import time
from collections.abc import Iterator
from itertools import chain, islice
from uuid import uuid4

from claimlight.checker import checker_with
from claimlight.library.entry import BY_EDITOR, FactCheck
from claimlight.library.store import Library
from claimlight.matching.features import FeatureCache
from claimlight.parts import Parts
from claimlight.paths import cache_folder
from claimlight.results import evidence_of
from claimlight.text.sentences import chunk_spans

from ..data.sources import constraint
from ..evaluation.library import collected
from ..evaluation.measures import SEED
from ..generator.raw_text import lines_of
from . import workers
from .real import dev_posts
from .timing import Comparison, Work, alternate, side

SMALL, LARGE = 10_000, 100_000
# In bytes.
SHORTEST_SENTENCE = 30


def scale(repeats: int) -> Iterator[Comparison]:
    small, large = _library_of(SMALL), _library_of(LARGE)
    claims = [f"Ferry {uuid4().hex[:6]} has sunk off the coast" for _ in range(repeats // 8 + 1)]
    for work, setup, texts in [
        ("A whole check", workers.whole_check, [one.text for one in dev_posts()[:repeats]]),
        ("From an editor's saving to a reader's answer", _edit_and_check, claims),
        ("Opening the index again", _restart, claims[:1]),
    ]:
        with (
            side(f"{SMALL:,} entries", setup, **small) as one,
            side(f"{LARGE:,} entries", setup, **large) as other,
        ):
            alternate(one, other, texts)
            note = f"embedded again: {other.results[0]}" if setup is _restart else ""
            yield Comparison(work, one.timing(), other.timing(), note)


def _library_of(size: int) -> dict[str, str]:
    """The setting for a library of the public collections, padded with real sentences."""
    url = f"sqlite:///{cache_folder('bench') / f'collections-{size}.db'}"
    if not (library := Library(url, starter=False)).entries([1]):
        real = random.Random(SEED).sample(collected(), len(collected()))
        library.add(islice(chain(real, (FactCheck(one, "false") for one in _sentences())), size))
    return {"CLAIMLIGHT_DATABASE_URL": url}


def _sentences() -> list[str]:
    texts = chain((one.text for one in constraint() if one.split == "train"), lines_of([]))
    found = {text[start:end]: None for text in texts for start, end in chunk_spans(text)}
    return [one for one in found if len(one.encode()) >= SHORTEST_SENTENCE]


def _edit_and_check() -> Work:
    """As in a server, where another copy saves the change. The last one is removed with it."""
    parts, desk = Parts(), Library(os.environ["CLAIMLIGHT_DATABASE_URL"])
    parts.search().index_in_background()
    parts.search().catch_up(patience=3600)
    checker, saved = checker_with(parts), list[int]()

    def work(claim: str) -> int:
        with desk.act("Timed a change"):
            if saved:
                desk.remove(saved.pop())
            entry = FactCheck(claim, "false", origin=BY_EDITOR, revised=time.time_ns() // 10**6)
            saved.append(entry_id := desk.save(entry))
        while entry_id not in {one.id for one in evidence_of(checker.check(claim))}:
            time.sleep(0.05)
        return entry_id

    return work


def _restart() -> Work:
    def work(_: str) -> int:
        parts = Parts()
        texts = (text for entry in parts.library().entries() for text in entry.searched)
        missing = FeatureCache(parts.embedder()).missing(texts)
        parts.search().refresh()
        return len(missing)

    return work
