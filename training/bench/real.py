"""The benchmarks on real posts and fact-checks, which need the public data sets."""

import csv
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from claimlight.errors import ClaimlightError
from claimlight.inference.hub import MINILM, model_folder
from claimlight.inference.spec import digest
from claimlight.library.entry import FactCheck
from claimlight.matching.embedder import LONGEST
from claimlight.matching.features import FeatureCache
from claimlight.matching.finder import worth_matching
from claimlight.matching.message import Message
from claimlight.parts import Parts
from claimlight.paths import cache_folder
from claimlight.text.validation import MAX_CHARACTERS

from ..evaluation.measures import SEED
from ..matching.corpus import Corpus
from ..matching.sources import Post
from ..matching.trials import Trial
from ..recipe import MMARCO, pinned
from . import workers
from .timing import Comparison, Timing, Work, alternate, side

LIBRARY, IMPORTED = 10_000, 14_000
POST_GROUPS = {"en": ["clan"], "zh": ["checked", "cofacts"]}
ROWS_PER_REPEAT = 10
# The default of sentence-transformers' semantic_search.
RERANKED = 10


def release(repeats: int, python: Path) -> Iterator[Comparison]:
    """Time checks beside another release, each with a library that it imported itself."""
    prose = "\n".join(one.text for one in dev_posts() if one.language == "en")
    works = {
        "A whole check, with 10,000 real entries": [one.text for one in dev_posts()[:repeats]],
        "30,000 characters of real posts": [prose[:MAX_CHARACTERS], prose[-MAX_CHARACTERS:]],
    }
    ours, theirs = Path(sys.executable), python.absolute()
    with (
        side("claimlight", partial(_checker_in, ours), **_library(ours)) as own,
        side("The other release", partial(_checker_in, theirs), **_library(theirs)) as other,
    ):
        for work, texts in works.items():
            alternate(own, other, texts)
            timings = (one.timing(len(texts), with_memory=False) for one in (own, other))
            yield Comparison(work, next(timings), next(timings))


def files(repeats: int, python: Path) -> Iterator[Comparison]:
    """Time `check --file` with the starter library, and an import into an empty cache."""
    texts = [[one.text] for one in dev_posts()[: ROWS_PER_REPEAT * repeats]]
    checks, imports = [], []
    for name, own in [("claimlight", Path(sys.executable)), ("The other release", python)]:
        with TemporaryDirectory() as folder:
            posts = _csv(Path(folder, "posts.csv"), ["text"], texts)
            starter = {"CLAIMLIGHT_DATABASE_URL": f"sqlite:///{folder}/starter.db"}
            _run(own, ["check", "This prepares the models."], starter)
            checks.append(Timing.of(name, [_run(own, ["check", "--file", posts], starter)]))
            Path(folder, "cache").mkdir()
            Path(folder, "cache", "exports").symlink_to(cache_folder("exports"))
            cold = {"CLAIMLIGHT_HOME": folder, **_empty_library(Path(folder, "imported.db"))}
            command = ["library", "import", _claims(Path(folder), IMPORTED)]
            imports.append(Timing.of(name, [_run(own, command, cold)]))
    yield Comparison(f"check --file, {len(texts):,} rows", checks[0], checks[1])
    yield Comparison(f"Importing and indexing {IMPORTED:,} claims", imports[0], imports[1])


def search(repeats: int) -> Iterator[Comparison]:
    library = _library(Path(sys.executable))
    with (
        side("claimlight", _search_and_match, **library) as ours,
        side("sentence-transformers", _retrieve_and_rerank, **library) as theirs,
    ):
        alternate(ours, theirs, [one.text for one in dev_posts()[:repeats]])
        yield Comparison("Search and match", ours.timing(), theirs.timing())


def joined(repeats: int) -> Iterator[Comparison]:
    library, rng = _library(Path(sys.executable)), random.Random(SEED)
    english = [one.text for one in dev_posts() if one.language == "en"]
    two, twenty = (
        ["\n".join(rng.sample(english, count)) for _ in range(max(repeats // 6, 1))]
        for count in (2, 20)
    )
    with (
        side("Two real posts", workers.whole_check, **library) as short,
        side("Twenty real posts", workers.whole_check, **library) as long,
    ):
        alternate(short, long, two, twenty)
        yield Comparison("Ten times the posts", short.timing(), long.timing())


@cache
def _corpus() -> Corpus:
    return Corpus.load()


@cache
def dev_posts() -> list[Post]:
    """The development posts, English and Chinese in turn."""
    by_language = []
    for language, names in POST_GROUPS.items():
        groups = Trial.of(_corpus(), language, "dev", None).groups
        posts = [post for name in names for post in groups.get(name, [])]
        by_language.append(random.Random(SEED).sample(posts, len(posts)))
    return [post for post in chain(*zip_longest(*by_language)) if post]


def _entries(count: int) -> list[FactCheck]:
    """The entries of every other post in each language, and random others."""
    known = {id: one for own in _corpus().libraries.values() for id, one in own.items()}
    about = [id for at, post in enumerate(dev_posts()) if at % 4 < 2 for id in post.entries]
    others = random.Random(SEED).sample(sorted(known), len(known))
    return [known[id] for id in dict.fromkeys(about + others)][:count]


def _library(python: Path) -> dict[str, str]:
    path = cache_folder("bench") / f"real-{digest(python)}.db"
    with TemporaryDirectory() as folder:
        _run(python, ["library", "import", _claims(Path(folder), LIBRARY)], _empty_library(path))
    return _empty_library(path)


def _empty_library(path: Path) -> dict[str, str]:
    return {"CLAIMLIGHT_DATABASE_URL": f"sqlite:///{path}", "CLAIMLIGHT_STARTER_LIBRARY": "0"}


def _claims(folder: Path, count: int) -> Path:
    rows = ([one.claim, one.rating, one.publisher] for one in _entries(count))
    return _csv(folder / "claims.csv", ["claim", "rating", "publisher"], rows)


def _csv(path: Path, header: list[str], rows: Iterable[list[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def _run(python: Path, arguments: list[Any], environment: dict[str, str]) -> float:
    """Run a command, and return its seconds."""
    command, started = [str(python), "-P", "-m", "claimlight", *arguments], time.perf_counter()
    ran = subprocess.run(command, env=os.environ | environment, capture_output=True, check=False)
    if ran.returncode:
        raise ClaimlightError(f"{python} failed: {ran.stderr.decode().strip()[-300:]}")
    return time.perf_counter() - started


def _checker_in(python: Path) -> Work:
    command = [str(python), "-P", str(Path(__file__).with_name("release_peer.py"))]
    pipe = subprocess.PIPE
    peer: Any = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def work(text: str) -> str:
        print(json.dumps(text), file=peer.stdin, flush=True)
        if not (verdict := peer.stdout.readline().strip()):
            raise ClaimlightError(f"{python} stopped; its message is above")
        return verdict

    return work


def _search_and_match() -> Work:
    finder: Any = Parts().pipeline().finder

    def work(text: str) -> int:
        message = Message(text)
        queries = [one.question for one in worth_matching(finder.search.candidates(message))]
        return len(finder.matcher(message, queries))

    return work


def _retrieve_and_rerank() -> Work:
    """Its documented recipe, on our two base models and our vectors of the claims."""
    import torch
    from sentence_transformers import CrossEncoder, SentenceTransformer, util

    parts = Parts()
    claims = [entry.claim for entry in parts.library().entries()]
    cached = bytearray().join(one.vector for one in FeatureCache(parts.embedder())(claims))
    vectors = torch.frombuffer(cached, dtype=torch.float32).view(len(claims), -1)
    retriever = SentenceTransformer(str(model_folder(MINILM)))
    retriever.max_seq_length = LONGEST
    reranker = CrossEncoder(str(model_folder(pinned(MMARCO))))

    def work(text: str) -> int:
        query = retriever.encode(text, convert_to_tensor=True)
        (hits,) = util.semantic_search(query, vectors, top_k=RERANKED)
        return len(reranker.predict([(claims[int(hit["corpus_id"])], text) for hit in hits]))

    return work
