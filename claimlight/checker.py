"""The Checker, which Rasa, Flask and the command line all call, and its cache of recent checks."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike, fspath
from threading import Lock
from typing import Literal, TypeVar, get_args

from cachetools import TTLCache

from claimlight.deadline import time_limit
from claimlight.errors import InputError
from claimlight.parts import Parts
from claimlight.pipeline import Highlight
from claimlight.probe.limits import Limits
from claimlight.probe.victims import Victim, Wording
from claimlight.results import Check, Paraphrase, Probe, Target
from claimlight.settings import Settings
from claimlight.text.validation import validate

# Checking it loads every model and dictionary that a check needs.
WARM_UP = "The first message is slow. 第一条消息比较慢。"

Scored = TypeVar("Scored", Probe, Paraphrase)


CACHED_SECONDS = 600
CACHED_CHARACTERS = 500_000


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
        self._parts = Parts(classifier, matcher, stance, signs, library)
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
        pipeline = self._parts.pipeline()
        conditions = highlight, pipeline.version()
        with time_limit(self._parts.seconds_per_check):
            return self._recent.get_or_make(
                texts, conditions, partial(pipeline.check_all, highlight=highlight)
            )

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
        from claimlight.probe.verdict import probe_verdict

        parts, name = self._parts, fspath(generator) if generator else None
        if victim is not None:
            return attack(text, victim, parts, name, constrained, limits)
        self.check(WARM_UP)
        pipeline, started = parts.pipeline(), time.monotonic()
        with time_limit(parts.seconds_per_check):
            (check,) = pipeline.check_all([text])
        # Each paraphrase that is shown takes a check of its own, which for a long text is slow.
        limits = limits.keeping_back(time.monotonic() - started)
        if target == "verdict" and not check.obstacle:
            return probe_verdict(check, pipeline, parts.generator(name), parts.entailment(), limits)
        probe = attack(text, Wording(pipeline.classifier), parts, name, constrained, limits)
        paraphrases = tuple(_judged(one, self.check(one.text)) for one in probe.paraphrases)
        return _judged(replace(probe, paraphrases=paraphrases), check)


def checker_with(parts: Parts) -> Checker:
    """Make a Checker that shares its parts with others, as a server's does. Not public."""
    checker = Checker()
    checker._parts = parts
    return checker


def _judged(scored: Scored, check: Check) -> Scored:
    return replace(
        scored, verdict=check.verdict, basis=check.basis, fake_probability=check.fake_probability
    )


class RecentChecks:
    """Remembers recent checks in memory, as one rumour is pasted by many people."""

    def __init__(self) -> None:
        self._is_on = Settings().cache
        self._checks: TTLCache = TTLCache(CACHED_CHARACTERS, CACHED_SECONDS, getsizeof=_size)
        self._lock = Lock()

    def get_or_make(
        self, texts: Sequence[str], conditions: Hashable, make: Callable[[list[str]], list[Check]]
    ) -> list[Check]:
        """Return each text's check, calling `make` on those not cached under these conditions."""
        with self._lock:
            known = {text: one for text in texts if (one := self._checks.get((text, conditions)))}
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        made = dict(zip(missing, make(missing), strict=True)) if missing else {}
        if self._is_on:
            with self._lock:
                self._checks.update({(text, conditions): check for text, check in made.items()})
        return [known.get(text) or made[text] for text in texts]


def _size(check: Check) -> int:
    return len(check.text) + 100
