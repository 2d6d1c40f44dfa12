"""Time a screenshot's whole check beside RapidOCR alone."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from claimlight.checker import WARM_UP, Checker
from claimlight.pictures.marking import marked
from claimlight.pictures.opening import open_picture
from claimlight.pictures.reader import PictureReader

from .timing import Comparison, Work, alternate, side


def pictures(repeats: int) -> Iterator[Comparison]:
    # Imported here, so that the workers' memory holds only what they use.
    from ..evaluation.pictures import LOOKS, posts_of
    from ..evaluation.screenshots import screenshot
    from ..matching.corpus import Corpus
    from .models import library_of

    corpus, count = Corpus.load(), max(repeats // 2, 1)
    posts = [post for language in ("en", "zh") for post in posts_of(corpus, language, "dev", count)]
    with (
        tempfile.TemporaryDirectory() as folder,
        side("claimlight", whole_check, **library_of(0)) as ours,
        side("RapidOCR alone", rapidocr_alone) as theirs,
    ):
        paths = [Path(folder, f"{index}.jpg") for index in range(len(posts))]
        for index, (path, post) in enumerate(zip(paths, posts, strict=True)):
            path.write_bytes(screenshot(post.text, *LOOKS[index % len(LOOKS)], seed=index))
        alternate(ours, theirs, [str(path) for path in paths])
        yield Comparison("A screenshot, from file to marks", ours.timing(), theirs.timing())


def whole_check() -> Work:
    checker, reader = Checker(library=os.environ["CLAIMLIGHT_DATABASE_URL"]), PictureReader()
    checker.check(WARM_UP)

    def work(path: str) -> str:
        picture = open_picture(_content(path))
        read = reader(picture)
        check = checker.check(read.text)
        marked(picture, read, [one.weight for one in check.segments for _ in one.text])
        return check.verdict

    return work


def rapidocr_alone() -> Work:
    """Run RapidOCR's defaults, on as many threads as our side has."""
    from rapidocr import RapidOCR

    threads = int(os.environ.get("OMP_NUM_THREADS", -1))
    engine = RapidOCR(
        params={
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        }
    )
    return lambda path: len(engine(_content(path)))


def _content(path: str) -> bytes:
    # A side is warmed up on its first text with some words added.
    return Path(path.removesuffix(f" {WARM_UP}")).read_bytes()
