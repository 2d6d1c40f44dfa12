"""The benchmarks that need no server."""

from collections.abc import Iterator
from itertools import islice

from claimlight.library.store import Library
from claimlight.paths import cache_folder

from . import workers
from .texts import filler, of_length, statements
from .timing import Comparison, alternate, side

CLAIMS = ("myth", "truth", "ordinary")
SMALL_LIBRARY, LARGE_LIBRARY = 10_000, 100_000


def highlight(repeats: int) -> Iterator[Comparison]:
    for name, peer, count in [
        ("bert-base, padded, with the vote", workers.blog_recipe, repeats),
        ("Captum's integrated gradients", workers.integrated_gradients, max(repeats // 8, 1)),
    ]:
        with side("claimlight", workers.wording) as ours, side(name, peer) as theirs:
            alternate(ours, theirs, of_length(40, count))
            yield Comparison("Verdict and highlight, 40 tokens", ours.timing(), theirs.timing())


def check(repeats: int) -> Iterator[Comparison]:
    with (
        side("claimlight", workers.whole_check, **library_of(0)) as ours,
        side("bert-base, padded, with the vote", workers.blog_recipe) as theirs,
    ):
        alternate(ours, theirs, statements(None, CLAIMS)[:repeats])
        yield Comparison("A whole check of a claim", ours.timing(), theirs.timing())


def library(repeats: int) -> Iterator[Comparison]:
    with (
        side("10,000 entries", workers.whole_check, **library_of(SMALL_LIBRARY)) as small,
        side("100,000 entries", workers.whole_check, **library_of(LARGE_LIBRARY)) as large,
    ):
        alternate(small, large, statements(None, CLAIMS)[:repeats])
        note = f"same verdict: {_agreement(small.results, large.results)}"
        yield Comparison("A check against a large library", small.timing(), large.timing(), note)


def length(repeats: int) -> Iterator[Comparison]:
    count = max(repeats // 4, 1)
    with (
        side("40 tokens", workers.whole_check, **library_of(0)) as short,
        side("400 tokens", workers.whole_check, **library_of(0)) as long,
    ):
        alternate(short, long, of_length(40, count), of_length(400, count))
        yield Comparison("Ten times the text", short.timing(), long.timing())


def parity(repeats: int) -> Iterator[Comparison]:
    starter = library_of(0)
    with (
        side("ONNX Runtime", workers.whole_check, CLAIMLIGHT_RUNTIME="onnx", **starter) as fast,
        side("torch", workers.whole_check, CLAIMLIGHT_RUNTIME="torch", **starter) as exact,
    ):
        alternate(fast, exact, statements()[: repeats * 5])
        note = f"same verdict: {_agreement(fast.results, exact.results)}"
        yield Comparison("A whole check, in each runtime", fast.timing(), exact.timing(), note)


def library_of(size: int) -> dict[str, str]:
    """The setting for a library of the starter entries, filled up to `size`. Never the user's."""
    url = f"sqlite:///{cache_folder('bench') / f'library-{size}.db'}"
    stored = Library(url)
    if (held := len(stored.entries())) < size:
        stored.add(islice(filler(size), size - held))
    return {"CLAIMLIGHT_DATABASE_URL": url}


def _agreement(one: list[str], other: list[str]) -> str:
    return f"{sum(a == b for a, b in zip(one, other, strict=True))} of {len(one)}"
