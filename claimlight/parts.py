"""The models and the library that a Checker works with, each loaded once, when first needed.

Their modules are imported late, so that bad input is refused at once.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from os import PathLike
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from claimlight.paths import model_or_shipped
from claimlight.pipeline import Pipeline

if TYPE_CHECKING:
    from claimlight.library.store import Library
    from claimlight.matching.embedder import Embedder
    from claimlight.matching.indexer import LibrarySearch
    from claimlight.pictures.reader import PictureReader
    from claimlight.probe.constraints import Entailment
    from claimlight.probe.generators import Generator

Folder = str | PathLike[str] | None
Part = TypeVar("Part")


@dataclass
class Parts:
    """Loads and holds the models and the library.

    The folders and `library_url` are as in Checker. A check may take `seconds_per_check`.
    """

    classifier: Folder = None
    matcher: Folder = None
    stance: Folder = None
    signs: Folder = None
    library_url: str | Literal[False] | None = field(default=None, repr=False)
    seconds_per_check: float = math.inf
    _loaded: dict[Hashable, Any] = field(default_factory=dict, init=False)
    _locks: dict[Hashable, Lock] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        names = "classifier", "matcher", "stance", "signs"
        self._folders = {name: model_or_shipped(getattr(self, name), name) for name in names}

    def library(self) -> "Library":
        from claimlight.library.store import Library

        return self._once("library", lambda: Library(self.library_url or None))

    def embedder(self) -> "Embedder":
        from claimlight.matching.embedder import Embedder

        return self._once("embedder", Embedder)

    def search(self) -> "LibrarySearch":
        from claimlight.matching.indexer import LibrarySearch

        return self._once("search", lambda: LibrarySearch(self.library(), self.embedder()))

    def entailment(self) -> "Entailment":
        from claimlight.probe.constraints import Entailment

        return self._once("entailment", Entailment)

    def generator(self, name: str | None = None) -> "Generator":
        from claimlight.probe.generators import load_generator

        return self._once(("generator", name), lambda: load_generator(name))

    def picture_reader(self) -> "PictureReader":
        from claimlight.pictures.reader import PictureReader

        return self._once("picture reader", PictureReader)

    def pipeline(self) -> Pipeline:
        return self._once("pipeline", self._new_pipeline)

    def _new_pipeline(self) -> Pipeline:
        from claimlight.matching.cross_encoders import TrainedMatcher, TrainedStanceReader
        from claimlight.matching.finder import Finder
        from claimlight.wording.classifier import Classifier
        from claimlight.wording.tagger import Tagger

        folders = self._folders
        classifier, tagger = Classifier.load(folders["classifier"]), Tagger.load(folders["signs"])
        if self.library_url is False:
            return Pipeline(classifier, tagger, None, {})
        matcher, reader = TrainedMatcher(folders["matcher"]), TrainedStanceReader(folders["stance"])
        finder = Finder(self.search(), matcher, reader, matcher.thresholds)
        return Pipeline(classifier, tagger, finder, reader.thresholds)

    def _once(self, name: Hashable, load: Callable[[], Part]) -> Part:
        """Load a part once, under its own lock, so checks go on while the probe's models load."""
        with self._locks.setdefault(name, Lock()):
            if name not in self._loaded:
                self._loaded[name] = load()
            return self._loaded[name]
