"""A healthy export is never thrown away, and an outdated one is."""

import os

import pytest

from claimlight import ClaimlightError
from claimlight.inference import export_cache
from claimlight.inference.hub import Pretrained
from claimlight.inference.vocabulary import Vocabulary
from claimlight.paths import cache_folder


@pytest.fixture
def opened(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_HOME", str(tmp_path))

    def open_export(fingerprint="first", read=Vocabulary):
        base = Pretrained(str(tiny_bert))
        return export_cache.open_export("vocabulary", base, None, fingerprint, read)

    return open_export


def exports():
    return {path.parent for path in cache_folder("exports").glob("*/tokenizer.json")}


def test_an_export_outlasts_low_memory_and_a_failed_replacement(opened, monkeypatch):
    def out_of_memory(*arguments):
        raise MemoryError

    opened()
    (folder,) = exports()
    monkeypatch.setattr(export_cache, "_export", out_of_memory)
    with pytest.raises(ClaimlightError, match="memory"):
        opened(read=out_of_memory)
    assert opened().encode("big cure").tokens == ["big", "cure"]

    (folder / "facts.json").write_text("{")
    with pytest.raises(MemoryError):
        opened()
    assert exports() == {folder}


def test_earlier_and_long_unused_exports_are_removed(opened):
    opened()
    (earlier,) = exports()
    unused, used = (cache_folder(f"exports/matcher-{name}") for name in ("unused", "used"))
    os.utime(unused, (0, 0))
    opened("second")
    assert [one.exists() for one in (earlier, unused, used)] == [False, False, True]
    assert len(exports()) == 1
