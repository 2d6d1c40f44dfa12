"""Keep a search index in step with the library, reading and embedding only what has changed."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from threading import Condition, Event, Lock, Thread

from claimlight.deadline import time_limit
from claimlight.library.entry import FactCheck, as_corrected
from claimlight.library.store import Library
from claimlight.matching.embedder import Embedder
from claimlight.matching.features import FeatureCache
from claimlight.matching.message import Message
from claimlight.matching.search import FEWEST_CANDIDATES, MOST_CANDIDATES, Candidate, EntryIndex

# In seconds: how often the library is looked at, and the longest that a check waits for a change
# that it has noticed first.
POLL, PATIENCE = 0.25, 1.0
# In seconds. A long run of work is published in rounds, which grow from the first to the second.
SHORTEST_ROUND, LONGEST_ROUND = 0.2, 10
ENTRIES_PER_STEP, TEXTS_PER_STEP = 500, 16

log = logging.getLogger(__name__)


class LibrarySearch:
    """Searches the library. Its callers do the indexing, unless `index_in_background` is called."""

    def __init__(self, library: Library, embed: Embedder) -> None:
        self.embed = embed
        self._library, self._features = library, FeatureCache(embed)
        self._index, self._version = EntryIndex.of(embed), 0
        self._indexed: dict[int, tuple[str, FactCheck]] = {}
        self._by_claim: dict[str, set[int]] = defaultdict(set)
        # The library's token when it was last read, and what is yet to be indexed of it then.
        self._token, self._noticed = "", 0.0
        self._backlog: dict[int, str] = {}
        self._published_token, self._is_behind = "", False
        self._working, self._published, self._wanted = Lock(), Condition(), Event()
        self._thread: Thread | None = None

    @property
    def backlog(self) -> int:
        """How many entries are yet to be indexed."""
        return len(self._backlog)

    def candidates(self, message: Message) -> list[Candidate]:
        if not (self._version or self._thread):
            self.refresh()
        limit = min(FEWEST_CANDIDATES + len(message.chunks), MOST_CANDIDATES)
        return self._index.nearest(message, limit)

    def refresh(self) -> int:
        """Take up any change, and return the index's version.

        In the background a small change takes a moment, which is waited for. A long run is not.
        """
        seen = self._published_token
        if not self._thread:
            with self._working, time_limit(math.inf):
                self._round(in_full=True)
        elif self._library.change_token() != seen and not self._is_behind:
            self._wait_until(lambda: self._published_token != seen, PATIENCE)
        return self._version

    def catch_up(self, patience: float) -> None:
        """Wait so many seconds for the whole library to be indexed."""
        self.refresh()
        token = self._library.change_token
        self._wait_until(lambda: not self._is_behind and self._published_token == token(), patience)

    def index_in_background(self) -> None:
        self._thread = Thread(target=self._keep_up, daemon=True)
        self._thread.start()

    def _wait_until(self, holds: Callable[[], bool], seconds: float) -> None:
        with self._published:
            self._wanted.set()
            self._published.wait_for(holds, seconds)

    def _keep_up(self) -> None:
        while True:
            self._wanted.wait(0 if self._is_behind else POLL)
            self._wanted.clear()
            try:
                with self._working:
                    self._round(in_full=False)
            # Whatever the cause, it is tried again: later, or when a check notices a new change.
            except Exception:
                log.exception("The library could not be indexed")
                self._token, self._is_behind = "", bool(self._backlog)
                self._wanted.wait(LONGEST_ROUND)

    def _round(self, in_full: bool) -> None:
        """Index what has changed, or as much of it as one round takes."""
        token, gone = self._library.change_token(), set[int]()
        if token == self._published_token == self._token and not self._backlog:
            return
        if token != self._token or in_full:
            gone = self._look_for_changes()
            self._token, self._noticed = token, time.monotonic()
        ready = self._library.entries(self._backlog) if in_full else list(self._embedded())
        self._publish(gone, ready)
        with self._published:
            self._published_token, self._is_behind = token, bool(self._backlog)
            self._published.notify_all()

    def _look_for_changes(self) -> set[int]:
        """Queue corrections first, then new entries, and return the ids that have gone."""
        versions, indexed = self._library.versions(), self._indexed
        changed = [at for at in versions if at not in indexed or indexed[at][0] != versions[at]]
        changed.sort(key=lambda entry_id: entry_id not in indexed)
        self._backlog = {entry_id: versions[entry_id] for entry_id in changed}
        return indexed.keys() - versions.keys()

    def _embedded(self) -> Iterator[FactCheck]:
        """Embed the backlog's entries in order, until the round ends or the library changes."""
        started, waiting = time.monotonic(), iter(self._backlog)
        end = started + min(max(started - self._noticed, SHORTEST_ROUND), LONGEST_ROUND)
        is_over = False
        while not is_over and (ids := list(islice(waiting, ENTRIES_PER_STEP))):
            entries = sorted(self._library.entries(ids), key=lambda one: ids.index(one.id or 0))
            missing = self._features.missing(text for one in entries for text in one.searched)
            while True:
                self._features(missing[:TEXTS_PER_STEP])
                del missing[:TEXTS_PER_STEP]
                is_over = time.monotonic() > end or self._library.change_token() != self._token
                if is_over or not missing:
                    break
            yield from (one for one in entries if not {*one.searched} & {*missing})

    def _publish(self, gone: set[int], ready: Sequence[FactCheck]) -> None:
        """Index some entries anew, with all others on their claims, which they may outrank."""
        new = {entry.id or 0: entry for entry in ready}
        old = {at: self._indexed[at][1] for at in (*gone, *new) if at in self._indexed}
        claims = {entry.claim_key for entry in (*old.values(), *ready)}
        dropped: set = {at for claim in claims for at in self._by_claim.get(claim, ())}
        beside = [self._indexed[at][1] for at in dropped - old.keys()]
        entries = sorted([*beside, *ready], key=lambda entry: entry.id or 0)
        self._index = self._index.changed(dropped, as_corrected(entries))
        self._version += 1
        for entry_id, entry in old.items():
            self._by_claim[entry.claim_key].remove(entry_id)
            del self._indexed[entry_id]
        for entry_id, entry in new.items():
            self._by_claim[entry.claim_key].add(entry_id)
            self._indexed[entry_id] = self._backlog.pop(entry_id), entry
        # An editor's wording may be a reader's message, which must go from every file.
        edited = {text for one in old.values() if one.is_by_editor for text in one.searched}
        self._features.forget(edited.difference(*(one.searched for one in entries)))
