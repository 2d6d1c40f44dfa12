"""What a plain BERT learns from CONSTRAINT, beside our classifier: `claimlight eval plain`."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from sklearn.metrics import f1_score
from tqdm import tqdm

from claimlight.checker import Checker
from claimlight.inference.torch_loading import computing_in
from claimlight.probe.hugging_face import HuggingFaceVictim

from ..data.sources import constraint, sms_spam, written
from .measures import SEED, Measure, share
from .samples import as_tested

SAMPLE = 300
BATCH = 16


def evaluate(folder: Path, precision: str | None) -> Iterator[Measure]:
    plain, ours = HuggingFaceVictim(str(folder)), Checker(library=False)

    def calls_fake(texts: Sequence[str]) -> list[bool]:
        ordered, scores = sorted(set(texts), key=len), []
        with computing_in(precision):
            for start in tqdm(range(0, len(ordered), BATCH), leave=False):
                scores += plain(ordered[start : start + BATCH])
        fake = {text for text, own in zip(ordered, scores, strict=True) if own["fake"] >= 0.5}
        return [text in fake for text in texts]

    posts = [post for post in constraint() if post.split == "test"]
    truth = [post.label == "fake" for post in posts]
    for name, texts in [
        ("as published", [post.text for post in posts]),
        ("stripped", [as_tested(post) for post in posts]),
    ]:
        f1 = f1_score(truth, calls_fake(texts), average="weighted")
        yield Measure(f"Plain BERT, CONSTRAINT {name}: weighted F1", 100 * f1, len(texts))

    true = [e.text for e in written() if (e.label, e.language, e.split) == ("real", "en", "test")]
    chat = [example.text for example in sms_spam() if example.split == "test"]
    for name, texts in [
        ("plain true statements", true),
        ("text messages", random.Random(SEED).sample(chat, SAMPLE)),
    ]:
        yield share(f"Plain BERT: {name} called fake", calls_fake(texts))
        yield share(f"Ours: {name} called fake", [ours.check(t).verdict == "fake" for t in texts])
