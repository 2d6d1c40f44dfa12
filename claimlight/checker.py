"""The Checker: one message in, one verdict out. Rasa, Flask and the command line all call it."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike, fspath
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Literal, get_args

from claimlight.errors import InputError
from claimlight.paths import shipped_classifier
from claimlight.pipeline import Highlight, check_messages
from claimlight.probe.limits import Limits
from claimlight.probe.victims import Victim, Wording
from claimlight.recent import RecentChecks
from claimlight.results import Check, Paraphrase, Probe
from claimlight.text.validation import validate

if TYPE_CHECKING:
    from claimlight.classifier.classifier import Classifier
    from claimlight.evidence.judge import Judge, NoLibrary

# Checking it loads every model and dictionary that a check needs.
WARM_UP = "The first message is slow. 第一条消息比较慢。"


class Checker:
    """Checks messages. Safe to share between threads; the models load on the first check.

    `classifier` is a folder written by `claimlight train classifier`, by default the shipped one.
    `library` is a database URL, by default the user's own library; False judges wording alone.
    """

    def __init__(
        self,
        *,
        classifier: str | PathLike[str] | None = None,
        library: str | Literal[False] | None = None,
    ) -> None:
        self._folder = Path(classifier) if classifier else shipped_classifier()
        if not self._folder.is_dir():
            raise InputError(f"there is no classifier folder at {self._folder}")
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
        with self._loading:
            classifier, judge = self._classifier, self._judge
        check_new = partial(check_messages, highlight=highlight, classifier=classifier, judge=judge)
        return self._recent.get_or_make(texts, (highlight, judge.version()), check_new)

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
    ) -> Probe:
        """Look for a paraphrase that changes the victim's label. See docs/probe.md.

        `victim` is a callable from texts to class probabilities, or a Hugging Face classifier by
        name or folder; by default this Checker's own. Loading a model is not counted in `seconds`.
        """
        validate(text)
        limits = Limits(budget, share, seconds, top_k)
        from claimlight.probe.attack import attack

        name = fspath(generator) if generator else None
        if victim is not None:
            return attack(text, victim, name, constrained, limits)
        self.check(WARM_UP)
        started = time.monotonic()
        (check,) = check_messages([text], "pooling", self._classifier, self._judge)
        # Each paraphrase that is shown takes a check of its own, which for a long text is slow.
        limits = limits.keeping_back(time.monotonic() - started)
        probe = attack(text, Wording(self._classifier), name, constrained, limits)
        paraphrases = tuple(map(self._with_verdict, probe.paraphrases))
        return replace(probe, paraphrases=paraphrases, verdict=check.verdict, basis=check.basis)

    def _with_verdict(self, paraphrase: Paraphrase) -> Paraphrase:
        check = self.check(paraphrase.text)
        return replace(paraphrase, verdict=check.verdict, basis=check.basis)

    # The models' modules are imported late, so that bad input is refused at once.

    @cached_property
    def _classifier(self) -> "Classifier":
        from claimlight.classifier.classifier import Classifier

        return Classifier.load(self._folder)

    @cached_property
    def _judge(self) -> "Judge | NoLibrary":
        from claimlight.evidence.entailment import shared_entailment
        from claimlight.evidence.judge import Judge, NoLibrary
        from claimlight.evidence.search import LibrarySearch
        from claimlight.library.store import Library

        if self._library is False:
            return NoLibrary()
        return Judge(LibrarySearch(Library(self._library)), shared_entailment())
