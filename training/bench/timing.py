"""Time two ways of doing the same work, turn and turn about, each in a process of its own."""

import os
import resource
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from statistics import fmean
from typing import Any

import numpy as np
from tqdm import tqdm

from claimlight.checker import WARM_UP

Work = Callable[[str], Any]
# Called once in the worker, to load what the work needs.
Setup = Callable[[], Work]

# In characters. Both scripts' dictionaries are loaded beforehand too.
WARMED_ON = 2000

_work: Work


@dataclass(frozen=True)
class Timing:
    name: str
    median_ms: float
    p95_ms: float
    peak_mb: float | None
    mean_ms: float

    @classmethod
    def of(cls, name: str, seconds: Sequence[float], peak_mb: float | None = None) -> "Timing":
        median, p95 = np.percentile(seconds, [50, 95]) * 1000
        return cls(name, round(median, 1), round(p95, 1), peak_mb, round(1000 * fmean(seconds), 1))


@dataclass(frozen=True)
class Comparison:
    """`ratio` is the second's median over the first's."""

    work: str
    first: Timing
    second: Timing
    note: str = ""

    @property
    def ratio(self) -> float:
        return round(self.second.median_ms / self.first.median_ms, 2)


class Side:
    def __init__(self, name: str, worker: ProcessPoolExecutor) -> None:
        self._name, self._worker = name, worker
        self._seconds: list[float] = []
        self.results: list[Any] = []

    def warm_up(self, text: str) -> None:
        self._worker.submit(_timed, f"{text} {WARM_UP}").result()

    def run(self, text: str) -> None:
        seconds, result = self._worker.submit(_timed, text).result()
        self._seconds.append(seconds)
        self.results.append(result)

    def timing(self, last: int = 0, with_memory: bool = True) -> Timing:
        """Sum up the `last` runs, by default all."""
        peak_mb = self._worker.submit(_peak_mb).result() if with_memory else None
        return Timing.of(self._name, self._seconds[-last:], peak_mb)


@contextmanager
def side(name: str, setup: Setup, **environment: str) -> Iterator[Side]:
    with ProcessPoolExecutor(1, get_context("spawn")) as worker:
        worker.submit(_start, setup, environment | {"CLAIMLIGHT_CACHE": "0"}).result()
        yield Side(name, worker)


def alternate(one: Side, other: Side, texts: Sequence[str], others: Sequence[str] = ()) -> None:
    """Run the sides in turn, so that both meet the same noise. `others` are the second's texts."""
    pairs = list(zip(texts, others or texts, strict=True))
    one.warm_up(pairs[0][0][:WARMED_ON])
    other.warm_up(pairs[0][1][:WARMED_ON])
    for own, others_own in tqdm(pairs, "Timing", leave=False):
        one.run(own)
        other.run(others_own)


def _start(setup: Setup, environment: dict[str, str]) -> None:
    global _work
    os.environ.update(environment)
    _work = setup()


def _timed(text: str) -> tuple[float, Any]:
    started = time.perf_counter()
    result = _work(text)
    return time.perf_counter() - started, result


def _peak_mb() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return round(peak / (2**20 if sys.platform == "darwin" else 2**10))
