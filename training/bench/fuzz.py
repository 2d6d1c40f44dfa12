"""Look for texts on which the code before the models takes more than linear time."""

import random
import time
from collections.abc import Iterator

from tqdm import tqdm

from claimlight.chat.check_request import claim_in
from claimlight.checker import WARM_UP
from claimlight.matching.message import Message
from claimlight.text.language import detect_language
from claimlight.text.links import with_hosts_for_links
from claimlight.text.normalising import terms
from claimlight.text.shingles import shingles
from claimlight.text.validation import MAX_CHARACTERS
from claimlight.text.words import word_spans

from ..evaluation.measures import SEED
from .timing import Comparison, Timing

# Each means something to one of the patterns that read a message.
UNITS = [*"aA1 \t\n.,;:!?#@/-[]>\"'。，的谣ⓞﷺа🇬👩\u200d\u0301", "http://", "www.", "from:", "10:01"]


def fuzz(repeats: int) -> Iterator[Comparison]:
    """Repeat random runs of units to two lengths, and report the run whose time grows most."""
    rng = random.Random(SEED)
    _seconds(WARM_UP)
    runs = ["".join(rng.choices(UNITS, k=rng.randint(1, 4))) for _ in range(repeats)]
    comparisons = []
    for run in tqdm(runs, "Fuzzing", leave=False):
        short, long = (
            Timing.of(f"{size:,} characters", [_seconds(f"x {run * (size // len(run))} x")])
            for size in (MAX_CHARACTERS // 10, MAX_CHARACTERS)
        )
        comparisons.append(
            Comparison("The worst growth, before the models", short, long, ascii(run))
        )
    yield max(comparisons, key=lambda one: one.ratio)


def _seconds(text: str) -> float:
    started, message = time.process_time(), Message(text)
    terms(message.query(message.span))
    for read in (claim_in, detect_language, shingles, with_hosts_for_links, word_spans):
        read(text)
    return time.process_time() - started
