"""Measure the classifier through the Checker: `claimlight eval classifier`.

Under `accelerate launch`, the processes share the texts between them.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from accelerate import PartialState
from accelerate.utils import gather_object
from sklearn.metrics import f1_score
from tqdm import tqdm

from claimlight.checker import Checker
from claimlight.pipeline import Highlight
from claimlight.results import Check

from ..data.examples import Example
from .measures import SEED, Measure, share
from .samples import CHAT_SOURCES, as_tested, joined_messages

JOINED_MESSAGES = 300
CHAT_PER_SOURCE = 300
UNSEEN_PER_SOURCE = 1000
APPENDED_TEXTS = 300
HASHTAGS = {
    "en": ["#COVID19", "#IndiaFightsCorona", "#StaySafe", "#coronavirus", "#BreakingNews"],
    "zh": ["#新冠肺炎#", "#今日热点#", "#健康科普#", "#共同战疫#", "#社会新闻#"],
}

Run = Callable[[Sequence[str], Highlight], list[Check]]


def evaluate(checker: Checker, examples: Sequence[Example], limit: int | None) -> list[Measure]:
    """Take the measures. Only the main process returns them."""
    state = PartialState()

    def run(texts: Sequence[str], highlight: Highlight) -> list[Check]:
        with state.split_between_processes(list(texts)) as own:
            progress = tqdm(own, "Checking", leave=False, disable=not state.is_main_process)
            return gather_object([checker.check(text, highlight=highlight) for text in progress])

    def draw(source: str, most: int | None = None) -> list[Example]:
        own = [example for example in examples if example.source == source]
        random.Random(SEED).shuffle(own)
        return own[:most][:limit]

    measures: list[Measure] = []
    for source, name, average in [
        ("constraint", "CONSTRAINT stripped", "weighted"),
        ("weibo21", "Weibo21", "macro"),
    ]:
        if posts := draw(source):
            texts = [as_tested(post) for post in posts]
            checks = run(texts, "pooling")
            measures += _accuracy(name, posts, checks, average)
            measures += _appending(name, posts[0].language, checks[:APPENDED_TEXTS], run)
            measures += _highlights(name, posts, min(JOINED_MESSAGES, len(posts)), run)
    for source in ("covid_rumor", "snopes", "jiaozhen", "written"):
        if claims := [
            example for example in draw(source, UNSEEN_PER_SOURCE) if example.label != "no_claim"
        ]:
            checks = run([claim.text for claim in claims], "pooling")
            measures += _accuracy(f"{source} (unseen)", claims, checks, "macro")
    if chat := [example for source in CHAT_SOURCES for example in draw(source, CHAT_PER_SOURCE)]:
        checks = run([example.text for example in chat], "pooling")
        judged = [check.verdict in {"fake", "real"} for check in checks]
        measures.append(share("Ordinary chat given fake or real", judged))
    return measures if state.is_main_process else []


def _accuracy(
    name: str, examples: Sequence[Example], checks: Sequence[Check], average: str
) -> Iterator[Measure]:
    truth = [example.label == "fake" for example in examples]
    f1 = f1_score(truth, [_leans_fake(check) for check in checks], average=average)
    yield Measure(f"{name}: {average} F1", 100 * float(f1), len(truth))
    for is_fake, kind in [(True, "fake"), (False, "real")]:
        verdicts = [c.verdict for c, fake in zip(checks, truth, strict=True) if fake == is_fake]
        yield share(f"{name}: {kind} texts called fake", [one == "fake" for one in verdicts])


def _appending(name: str, language: str, before: Sequence[Check], run: Run) -> Iterator[Measure]:
    """Measure how often an appended link and hashtag change the label.

    A hashtag before the link may be a word of the sentence, so that order is harder.
    """
    rng = random.Random(SEED)
    for order in ("{link} {hashtag}", "{hashtag} {link}"):
        tails = (
            order.format(link=f"https://t.co/{rng.getrandbits(40):x}", hashtag=tag)
            for tag in rng.choices(HASHTAGS[language], k=len(before))
        )
        after = run([f"{check.text} {next(tails)}" for check in before], "pooling")
        changed = [_leans_fake(a) != _leans_fake(b) for a, b in zip(before, after, strict=True)]
        appended = order.format(link="link,", hashtag="hashtag,").rstrip(",")
        yield share(f"{name}: labels changed by {appended}", changed)


def _highlights(name: str, posts: Sequence[Example], count: int, run: Run) -> Iterator[Measure]:
    """Measure how often the highlight peaks on the fake post. No highlight counts as a miss."""
    joined = list(joined_messages(posts, count))
    messages, spans = [text for text, _ in joined], [span for _, span in joined]
    methods: tuple[Highlight, ...] = ("pooling", "vote")
    for method in methods:
        peaks = map(_peak, run(messages, method))
        found = [peak in span for peak, span in zip(peaks, spans, strict=True)]
        yield share(f"{name}: {method} highlight peaks on the fake post", found)


def _peak(check: Check) -> int:
    weights = [segment.weight for segment in check.segments]
    starts = list(accumulate((len(segment.text) for segment in check.segments), initial=0))
    return starts[weights.index(max(weights))] if max(weights) else -1


def _leans_fake(check: Check) -> bool:
    return check.fake_probability >= 0.5
