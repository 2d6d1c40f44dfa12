"""The Checker: one message in, one verdict out. Rasa, Flask and the command line all call it."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike, fspath
from threading import Lock
from typing import Literal, TypeVar, get_args

from claimlight.errors import InputError
from claimlight.paths import model_or_shipped
from claimlight.pipeline import Highlight, Pipeline
from claimlight.probe.limits import Limits
from claimlight.probe.victims import Victim, Wording
from claimlight.recent import RecentChecks
from claimlight.results import Check, Paraphrase, Probe, Target
from claimlight.text.validation import validate

# Checking it loads every model and dictionary that a check needs.
WARM_UP = "The first message is slow. 第一条消息比较慢。"

Scored = TypeVar("Scored", Probe, Paraphrase)


class Checker:
    """Checks messages. Safe to share between threads; the models load on the first check.

    `classifier`, `matcher`, `stance` and `signs` are folders written by `claimlight train`, by
    default the shipped ones.
    `library` is a database URL, by default the user's own library; False judges wording alone.
    """

    def __init__(
        self,
        *,
        classifier: str | PathLike[str] | None = None,
        library: str | Literal[False] | None = None,
        matcher: str | PathLike[str] | None = None,
        stance: str | PathLike[str] | None = None,
        signs: str | PathLike[str] | None = None,
    ) -> None:
        self._folder = model_or_shipped(classifier, "classifier")
        self._matcher = model_or_shipped(matcher, "matcher")
        self._stance = model_or_shipped(stance, "stance")
        self._signs = model_or_shipped(signs, "signs")
        self._library = library
        self._loading = Lock()
        self._recent = RecentChecks()

    def check(self, text: str, *, highlight: Highlight = "pooling") -> Check:
        """Judge a message. Raises InputError for text that is empty, invalid or too long."""
        return self.check_all([text], highlight=highlight)[0]

    def check_all(self, texts: Sequence[str], *, highlight: Highlight = "pooling") -> list[Check]:
        """Judge several messages as one batch, in order. A few dozen at a time suit it best."""
        if isinstance(texts, str):
            raise InputError("check_all takes a list of messages; for one message, use check")
        texts = [validate(text) for text in texts]
        if highlight not in get_args(Highlight):
            raise InputError(f"highlight must be one of: {', '.join(get_args(Highlight))}")
        pipeline = self._loaded()
        check_new = partial(pipeline.check_all, highlight=highlight)
        return self._recent.get_or_make(texts, (highlight, pipeline.version()), check_new)

    def probe(
        self,
        text: str,
        *,
        budget: int = Limits.budget,
        share: float = Limits.share,
        seconds: float = Limits.seconds,
        top_k: int = Limits.top_k,
        constrained: bool = True,
        victim: Victim | str | PathLike[str] | None = None,
        generator: str | PathLike[str] | None = None,
        target: Target = "wording",
    ) -> Probe:
        """Look for a paraphrase that changes the victim's label. See docs/probe.md.

        `victim` is a callable from texts to class probabilities, or a Hugging Face classifier by
        name or folder; by default this Checker's own. With `target="verdict"`, it is whatever
        decided the verdict. Loading a model is not counted in `seconds`.
        """
        validate(text)
        limits = Limits(budget, share, seconds, top_k)
        if target not in get_args(Target):
            raise InputError(f"target must be one of: {', '.join(get_args(Target))}")
        if target == "verdict" and (victim is not None or not constrained):
            raise InputError("a probe of the verdict is constrained, and takes no other model")
        from claimlight.probe.attack import attack
        from claimlight.probe.generators import load_generator
        from claimlight.probe.verdict import probe_verdict

        name = fspath(generator) if generator else None
        if victim is not None:
            return attack(text, victim, name, constrained, limits)
        self.check(WARM_UP)
        started = time.monotonic()
        (check,) = self._pipeline.check_all([text])
        # Each paraphrase that is shown takes a check of its own, which for a long text is slow.
        limits = limits.keeping_back(time.monotonic() - started)
        if target == "verdict" and not check.obstacle:
            return probe_verdict(check, self._pipeline, load_generator(name), limits)
        probe = attack(text, Wording(self._pipeline.classifier), name, constrained, limits)
        paraphrases = tuple(_judged(one, self.check(one.text)) for one in probe.paraphrases)
        return _judged(replace(probe, paraphrases=paraphrases), check)

    def _opposes(self, text: str, claim: str) -> bool:
        """For the editors' page, which warns before a message gets the opposite claim's rating."""
        return self._loaded().opposes(text, claim)

    def _loaded(self) -> Pipeline:
        with self._loading:
            return self._pipeline

    # The models' modules are imported late, so that bad input is refused at once.

    @cached_property
    def _pipeline(self) -> Pipeline:
        from claimlight.classifier.classifier import Classifier
        from claimlight.library.store import Library
        from claimlight.matching.finder import Finder
        from claimlight.matching.matcher import TrainedMatcher
        from claimlight.matching.search import LibrarySearch
        from claimlight.matching.stance import TrainedStanceReader
        from claimlight.signs.tagger import Tagger

        classifier, tagger = Classifier.load(self._folder), Tagger.load(self._signs)
        if self._library is False:
            return Pipeline(classifier, tagger, None, {})
        search = LibrarySearch(Library(self._library))
        matcher, reader = TrainedMatcher(self._matcher), TrainedStanceReader(self._stance)
        finder = Finder(search, matcher, reader, matcher.thresholds)
        return Pipeline(classifier, tagger, finder, reader.thresholds)


def _judged(scored: Scored, check: Check) -> Scored:
    return replace(
        scored, verdict=check.verdict, basis=check.basis, fake_probability=check.fake_probability
    )
