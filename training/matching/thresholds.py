"""Fit the thresholds on the development sets: `claimlight train thresholds`.

Each is the most generous value that keeps one kind of error to its allowed share.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from claimlight.inference.spec import AdapterConfig
from claimlight.library.entry import FactCheck
from claimlight.library.store import Library
from claimlight.matching.confidence import MatchFeatures
from claimlight.matching.cross_encoders import ClaimQuery, TrainedMatcher, TrainedStanceReader
from claimlight.matching.embedder import Embedder
from claimlight.matching.finder import Finder, Finding
from claimlight.matching.indexer import LibrarySearch
from claimlight.matching.message import Message
from claimlight.policy import Thresholds, rule
from claimlight.results import Language, Rating
from claimlight.text.language import detect_language
from claimlight.text.validation import find_obstacle

from ..data.statements import starter_libraries, unseen_statements
from ..evaluation.measures import SEED
from .corpus import Corpus, library_of
from .trials import REFUTERS, TRIMMED, Trial
from .written_pairs import WrittenPairs

STRAYS_DECIDED, STRAYS_SHOWN = 0.03, 0.2
# Truths are half of the statements, of which 1% may be misjudged.
CALLED_FAKE = {"refuter-en": 0.1, "refuter-zh": 0.07, "truth": 0.014}
CALLED_REAL = {"spreader": 0.005, "myth": 0.005, "overreach": 0.005}
MATCHES_LOST, SPREADERS_LOST = 0.01, 0.05

LEAST_MATCH_TRIED = 0.03
SCORES = np.round(np.arange(0.1, 1, 0.01), 2).tolist()
LIKELY = [score for score in SCORES if score >= 0.5]


class Sample(NamedTuple):
    kind: str
    language: Language
    text: str
    found: Sequence[Finding]
    about: set[str]


def fit(matcher: Path, stance: Path, limit: int | None) -> dict[str, float]:
    samples = list(read_samples(TrainedMatcher(matcher), TrainedStanceReader(stance), limit))
    weights = fit_weights(samples)
    samples = [one._replace(found=weighed(one.found, weights)) for one in samples]
    fitted = fit_policy(samples)
    gate = weights | {"least_match": _least_match(samples, weights, fitted)}
    replace(AdapterConfig.load(matcher, "matcher"), thresholds=gate).save(matcher)
    replace(AdapterConfig.load(stance, "stance"), thresholds=fitted).save(stance)
    return gate | fitted


def fit_weights(samples: Sequence[Sample]) -> dict[str, float]:
    """Fit the confidence's weights on the real posts, as only their right entries are known."""
    judged = [
        (finding.features, finding.entry.publisher in one.about)
        for one in samples
        for finding in one.found
        if finding.features and (one.about or one.kind == "stray")
    ]
    model = LogisticRegression(C=10, max_iter=1000).fit(*zip(*judged, strict=True))
    names = ["intercept", *(f"weight_{name}" for name in MatchFeatures._fields)]
    values = np.round([*model.intercept_, *model.coef_[0]], 3).tolist()
    return dict(zip(names, values, strict=True))


def weighed(found: Sequence[Finding], weights: Mapping[str, float]) -> list[Finding]:
    return [
        replace(one, confidence=one.features.confidence(weights)) if one.features else one
        for one in found
    ]


def fit_policy(samples: Sequence[Sample]) -> dict[str, float]:
    fitted = {"vouch": LIKELY[0], "no_more": LIKELY[0]}
    for language in ("en", "zh"):
        strays = [
            [*one.found] for one in samples if (one.kind, one.language) == ("stray", language)
        ]
        deciding = [[one for one in own if not one.is_tentative] for own in strays]
        for name, found, tried, most in [
            ("sure", deciding, LIKELY, STRAYS_DECIDED),
            ("possible", strays, SCORES, STRAYS_SHOWN),
        ]:
            best = np.array([max((one.confidence for one in own), default=0) for own in found])
            allowed = (score for score in tried if (best >= score).mean() <= most)
            fitted[f"{name}_{language}"] = next(allowed, tried[-1])

    def share_called(verdict: str, kind: str, saved: dict[str, float]) -> float:
        own = [one for one in samples if one.kind == kind]
        rulings = (rule(one.found, Thresholds.of(saved, one.language)) for one in own)
        return sum(any(one.verdict == verdict for one in each) for each in rulings) / len(own)

    # Real debunks are too few to show every risk, so `side` is as strict as it can cheaply be.
    kept = (1 - SPREADERS_LOST) * share_called("fake", "spreader", fitted | {"side": LIKELY[0]})
    strictest = max(
        one for one in LIKELY if share_called("fake", "spreader", fitted | {"side": one}) >= kept
    )

    def holds(verdict: str, shares: Mapping[str, float], tried: dict[str, float]) -> bool:
        return all(
            share_called(verdict, kind, fitted | tried) <= most for kind, most in shares.items()
        )

    sides = (
        one for one in LIKELY if one >= strictest and holds("fake", CALLED_FAKE, {"side": one})
    )
    fitted["side"] = next(sides, LIKELY[-1])

    def for_real(no_more: float) -> dict[str, float]:
        tried = [{"vouch": one, "no_more": no_more} for one in LIKELY]
        return next((one for one in tried if holds("real", CALLED_REAL, one)), tried[-1])

    # Either of the two can be eased by tightening the other.
    pairs = map(for_real, LIKELY[::5])
    fitted |= max(pairs, key=lambda one: share_called("real", "truth", fitted | one))
    return dict(sorted(fitted.items()))


def read_samples(
    matcher: TrainedMatcher, reader: TrainedStanceReader, limit: int | None
) -> Iterator[Sample]:
    embed = Embedder()

    def read(entries: list[FactCheck], texts: list[tuple[str, str, set[str]]]) -> Iterator[Sample]:
        with library_of(entries) as url:
            lenient = matcher.thresholds | {"least_match": LEAST_MATCH_TRIED}
            finder = Finder(LibrarySearch(Library(url), embed), matcher, reader, lenient)
            for kind, text, about in tqdm(texts, "Reading", leave=False):
                language = detect_language(text)
                findings = finder.find(Message(text), not find_obstacle(text, language))
                yield Sample(kind, language, text, findings.found, about)

    corpus = Corpus.load()
    for trial in (Trial.of(corpus, language, "dev", limit) for language in ("en", "zh")):
        yield from read(trial.entries(True), list(_with_entries(trial)))
        yield from read(
            trial.entries(False), [("stray", one.text, set()) for one in trial.posts(False)]
        )
    statements = [(row.kind, row.text, set[str]()) for row in unseen_statements("dev")]
    statements = random.Random(SEED).sample(statements, len(statements))[: limit and 3 * limit]
    for entries in starter_libraries().values():
        yield from read(entries, statements)
    yield from islice(_overreaching(reader), limit and 2 * limit)


def _with_entries(trial: Trial) -> Iterator[tuple[str, str, set[str]]]:
    library = trial.corpus.libraries[trial.language]
    for group, posts in trial.groups.items():
        for post in posts:
            is_false = group not in TRIMMED and library[post.entries[0]].rating == "false"
            kind = "spreader" if is_false else "post"
            # English has few, which those in Chinese would drown.
            kind = f"refuter-{trial.language}" if group in REFUTERS else kind
            yield kind, post.text, trial.corpus.about(post)


def _overreaching(reader: TrainedStanceReader) -> Iterator[Sample]:
    """Messages that side with the truth but claim more, or take no side. None may be real."""
    pairs = WrittenPairs().held_out
    for pair in random.Random(SEED).sample(pairs, len(pairs)):
        if pair.more or pair.sides == ("unclear",):
            message = Message(pair.message)
            (stance,) = reader(message, [ClaimQuery(pair.claim, message.span)])
            rating: Rating = "true" if pair.sides == ("passes",) else "false"
            finding = Finding(FactCheck(pair.claim, rating), message.span, 1, stance)
            yield Sample("overreach", detect_language(pair.message), pair.message, [finding], set())


def _least_match(
    samples: Sequence[Sample], weights: dict[str, float], fitted: dict[str, float]
) -> float:
    """The score below which reading the stance would seldom bring a right entry into view."""
    shown = [
        finding.features.first_confidence(weights)
        for one in samples
        for finding in one.found
        if finding.features
        and finding.entry.publisher in one.about
        and finding.confidence >= Thresholds.of(fitted, one.language).possible
    ]
    return round(float(np.quantile(shown, MATCHES_LOST)), 3)
