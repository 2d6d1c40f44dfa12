"""Measure how pictures are read: `claimlight eval pictures`."""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

from claimlight.checker import Checker
from claimlight.errors import ClaimlightError
from claimlight.library.datasets import data_folder
from claimlight.library.store import starter_entries
from claimlight.pictures.opening import open_picture
from claimlight.pictures.reader import PictureReader

from ..data.examples import letters
from ..matching.corpus import Corpus, library_of
from ..matching.sources import Post
from ..matching.trials import POSTS, SPREADERS, Trial
from .measures import SEED, Measure, share
from .screenshots import THEMES, screenshot

LOOKS = list(product(THEMES, [False, True]))
MEMES = "en/images_en_memes"


class Outcome(NamedTuple):
    """A post's text and verdict, and those of its screenshot."""

    post: str
    app: str
    is_dark: bool
    text: str
    verdict: str
    read: str
    read_verdict: str


def posts_of(corpus: Corpus, language: str, split: str, limit: int) -> list[Post]:
    groups = Trial.of(corpus, language, split, limit).groups
    posts = [post for name, own in groups.items() if name in POSTS | SPREADERS for post in own]
    return random.Random(SEED).sample(posts, min(limit, len(posts)))


def evaluate_screenshots(
    checker_of: Callable[..., Checker], split: str, limit: int, out: Path
) -> Iterator[Measure]:
    corpus, reader = Corpus.load(), PictureReader()
    posts = {language: posts_of(corpus, language, split, limit) for language in ("en", "zh")}
    entries = {
        id: corpus.libraries[post.language][id]
        for post in posts["en"] + posts["zh"]
        for id in post.entries
    }
    with library_of([*starter_entries(), *entries.values()]) as url:
        checker = checker_of(library=url)
        outcomes = {name: list(_outcomes(own, reader, checker)) for name, own in posts.items()}
    both = outcomes["en"] + outcomes["zh"]
    out.mkdir(parents=True, exist_ok=True)
    rows = (json.dumps(one._asdict(), ensure_ascii=False) + "\n" for one in both)
    (out / f"{split}.jsonl").write_text("".join(rows), encoding="utf-8")
    for name, own in (outcomes | {"both": both}).items():
        yield from _measures(f"Screenshots, {name}", own)
    for name, is_dark in [("light", False), ("dark", True)]:
        same = [one.verdict == one.read_verdict for one in both if one.is_dark == is_dark]
        yield share(f"Screenshots, {name}: same verdict as their text", same)


def evaluate_memes(split: str) -> Iterator[Measure]:
    """Compare the words read with the transcripts. Every other meme is a development one."""
    from rapidocr import RapidOCR

    folder = data_folder() / MEMES
    if not (folder / "text.jsonl").exists():
        raise ClaimlightError(f"{folder} is missing; see 'Figures' in docs/pictures.md")
    rows = [json.loads(line) for line in (folder / "text.jsonl").read_bytes().splitlines()]
    rows = rows[split == "test" :: 2]
    reader, peer = PictureReader(), RapidOCR(params={"Global.log_level": "error"})
    sides: dict[str, Callable[[Path], str]] = {
        "claimlight": lambda path: reader(open_picture(path.read_bytes())).text,
        "RapidOCR's defaults": lambda path: " ".join(getattr(peer(path), "txts", None) or ()),
    }
    for name, read in sides.items():
        found = total = 0
        for row in tqdm(rows, "Reading", leave=False):
            words = _words(row["text"])
            found += (words & _words(read(folder / "images" / row["image"]))).total()
            total += words.total()
        yield Measure(f"Memes: words recovered by {name}", 100 * found / total, len(rows))


def _outcomes(posts: Sequence[Post], reader: PictureReader, checker: Checker) -> Iterator[Outcome]:
    for index, post in enumerate(tqdm(posts, "Reading", leave=False)):
        app, is_dark = LOOKS[index % len(LOOKS)]
        read = reader(open_picture(screenshot(post.text, app, is_dark, index))).text
        verdict = checker.check(post.text).verdict
        read_verdict = checker.check(read).verdict if read else "no text"
        yield Outcome(post.id, app, is_dark, post.text, verdict, read, read_verdict)


def _measures(title: str, outcomes: Sequence[Outcome]) -> Iterator[Measure]:
    same = [one.verdict == one.read_verdict for one in outcomes]
    yield share(f"{title}: same verdict as their text", same)
    decided = [one for one in outcomes if one.verdict in {"fake", "real"}]
    same = [one.verdict == one.read_verdict for one in decided]
    yield share(f"{title}: the same, where the text was fake or real", same)
    turned = [one.read_verdict == "real" for one in outcomes if one.verdict != "real"]
    yield share(f"{title}: real, though the text was not", turned)
    pairs = [(letters(one.text), letters(one.read)) for one in outcomes]
    errors = sum(Levenshtein.distance(*pair) for pair in pairs)
    rate = 100 * errors / sum(len(text) for text, _ in pairs)
    yield Measure(f"{title}: character error rate", rate, len(pairs))


def _words(text: str) -> Counter[str]:
    return Counter(regex.findall(r"\w+", text.casefold()))
