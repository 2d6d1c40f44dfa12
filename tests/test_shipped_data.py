import json

from claimlight.library.store import Library
from claimlight.paths import shipped
from claimlight.text.normalising import normalise_for_search


def test_every_starter_entry_is_whole_and_marked_model_written():
    entries = Library().entries()
    assert len(entries) >= 600
    for entry in entries:
        assert entry.rating in {"true", "false"}
        assert entry.origin == "model-written"
        assert entry.url.startswith(("http://", "https://"))
        assert all([entry.explanation, entry.publisher, entry.opposites])
        assert not entry.translated_claim.isascii()
        assert not entry.translated_explanation.isascii()


def test_no_starter_wording_is_both_true_and_false():
    rated = {True: set(), False: set()}
    for entry in Library().entries():
        is_true = entry.rating == "true"
        rated[is_true].update(
            map(normalise_for_search, [entry.claim, entry.translated_claim, *entry.wordings])
        )
        rated[not is_true].update(map(normalise_for_search, entry.opposites))
    assert rated[True] & rated[False] == set()


def test_every_covid_topic_has_both_languages_a_source_and_a_date():
    lines = (shipped("data") / "answers" / "covid.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) >= 60
    for topic in map(json.loads, lines):
        assert topic["questions"].keys() == topic["answer"].keys() == {"en", "zh"}
        assert all([topic["publisher"], topic["date"], topic["url"].startswith("http")])
