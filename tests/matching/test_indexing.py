"""The index follows the library, change by change."""

import random
import time
from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from claimlight.library.entry import FactCheck
from claimlight.matching import features, indexer
from claimlight.matching.embedder import WIDTH
from claimlight.matching.features import Features
from claimlight.matching.index import Index
from claimlight.matching.indexer import LibrarySearch
from claimlight.matching.message import Message

CATS = FactCheck("Cats can bark", "false")
WORDS = ["cats", "bark", "garlic", "cures", "mumps", "rice", "plastic", "towers", "spread", "flu"]


class Recording:
    """The real embedder, which notes what it is given and can be slowed."""

    def __init__(self, embed):
        self._embed, self.name, self.texts, self.before = embed, embed.name, [], lambda texts: 0

    def __call__(self, texts):
        self.before(texts)
        self.texts += texts
        return self._embed(texts)


@pytest.fixture
def embed(parts, tmp_path, monkeypatch):
    monkeypatch.setattr(features, "cache_folder", lambda name: tmp_path)
    return Recording(parts.embedder())


def found(search, text):
    search.refresh()
    return [(one.entry, round(one.search_score, 4)) for one in search.candidates(Message(text))]


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_word_scores_are_bm25():
    texts = [Features(bytes(4 * WIDTH), terms, "") for terms in ("a\nb\nb", "a", "")]
    shares, coverage = Index().changed(np.zeros(0, bool), texts).word_shares(["b", "unknown"])
    damping = 1.2 * (0.4 + 0.6 * 3 / (4 / 3))
    a, b = np.log(1 + 1.5 / 2.5) / (1 + damping), np.log(1 + 2.5 / 1.5) * 2 / (2 + damping)
    assert shares == pytest.approx([b, 0, 0])
    assert coverage == pytest.approx([b / (a + b), 0, 0])


def test_any_run_of_changes_gives_the_index_that_a_restart_would(empty_library, embed):
    rng, search = random.Random(3), LibrarySearch(empty_library, embed)
    claims = [" ".join(rng.sample(WORDS, 3)) for _ in range(6)]
    for step in range(40):
        known, origin = empty_library.entries(), rng.choice(["", "editor"])
        entry = FactCheck(rng.choice(claims), "false", url=str(step), origin=origin, revised=step)
        entry = replace(entry, wordings=(" ".join(rng.sample(WORDS, 2)),))
        if known and step % 4 == 3:
            empty_library.remove(rng.choice(known).id)
        else:
            empty_library.save(replace(entry, id=rng.choice(known).id) if step % 4 == 2 else entry)
        query = rng.choice(claims)
        assert found(search, query) == found(LibrarySearch(empty_library, embed), query) != []


def test_only_a_new_wording_is_embedded_and_nothing_after_a_restart(empty_library, embed):
    empty_library.add([CATS])
    search = LibrarySearch(empty_library, embed)
    search.refresh()
    empty_library.save(replace(CATS, id=1, wordings=("Kittens woof",)))
    search.refresh()
    LibrarySearch(empty_library, embed).refresh()
    assert embed.texts == ["cats can bark", "kittens woof"]


def test_a_damaged_cache_is_made_again(empty_library, embed, tmp_path):
    empty_library.add([CATS])
    before = found(LibrarySearch(empty_library, embed), "cats")
    (cache,) = {*tmp_path.glob("*.db")} - {tmp_path / "library.db"}
    cache.write_bytes(b"damaged" * 1000)
    assert found(LibrarySearch(empty_library, embed), "cats") == before != []


def test_a_readers_message_leaves_the_cache_with_its_wording(empty_library, embed, tmp_path):
    entry = replace(CATS, origin="editor", id=1)
    empty_library.save(replace(entry, id=None, wordings=("Kimberlyn heard a cat bark",)))
    search = LibrarySearch(empty_library, embed)
    search.refresh()
    (cache,) = {*tmp_path.glob("*.db")} - {tmp_path / "library.db"}
    assert b"kimberlyn" in cache.read_bytes()
    empty_library.save(entry)
    search.refresh()
    assert b"kimberlyn" not in cache.read_bytes()


def test_checks_go_on_and_an_editors_change_overtakes_a_backlog(empty_library, embed, monkeypatch):
    monkeypatch.setattr(indexer, "PATIENCE", 0)
    search, is_held, is_free = LibrarySearch(empty_library, embed), Event(), Event()
    empty_library.add([CATS])
    search.index_in_background()
    search.catch_up(60)
    embed.before = lambda texts: "rumour" in texts[0] and (is_held.set(), is_free.wait(60))
    empty_library.add(FactCheck(f"Rumour number {number}", "false") for number in range(200))
    assert is_held.wait(60)
    assert [entry.claim for entry, _ in found(search, "cats")] == [CATS.claim]
    empty_library.save(FactCheck("Dogs can purr", "false", origin="editor", revised=1))
    is_free.set()
    until(lambda: "dogs can purr" in embed.texts and not search.backlog)
    assert embed.texts.index("dogs can purr") < 2 * indexer.TEXTS_PER_STEP
    assert found(search, "Rumour number 7")[0][0].claim == "Rumour number 7"
