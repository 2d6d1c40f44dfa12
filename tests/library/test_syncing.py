"""A source's changes become the library's, against a local publisher."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from claimlight.cli.main import main
from claimlight.desk.fact_check_form import fields_of, rewritten
from claimlight.errors import BusyError, InputError
from claimlight.library.entry import FactCheck, as_corrected
from claimlight.library.history import History
from claimlight.library.sources import subscriptions as subscriptions_module
from claimlight.library.sources.subscriptions import Subscriptions
from claimlight.library.sources.syncing import sync, sync_what_is_due
from claimlight.library.store import Library

HEADER = "claim,rating,explanation,url,date"
FERRY = "The ferry is free,False,It costs 2 pounds.,https://desk.example/ferry,2026-01-05"
FREE_FERRY = "The ferry is free,True,The fare was dropped.,https://desk.example/ferry,2026-02-05"
DAM = "The dam has burst,False,It is sound.,https://desk.example/dam,2026-01-06"


@pytest.fixture
def sources(library):
    return Subscriptions(library)


@pytest.fixture
def publish(sources, publisher):
    """Put rows in a sheet that the library follows, and sync it."""

    def put(*rows, path="/checks.csv", header=HEADER):
        url = publisher.put(path, "\n".join([header, *rows]))
        known = [one for one in sources.all() if one.url == url]
        return sync(sources, (known or [sources.add("sheet", url)])[0].id)

    return put


def held(library):
    return [(one.id, one.claim, one.rating) for one in library.entries()]


def edit(library, entry_id, **fields):
    old = library.get(entry_id)
    library.save(rewritten(old, fields_of(old) | fields))


def test_a_correction_replaces_its_entry_and_a_withdrawal_removes_it(library, publish):
    assert publish(FERRY, DAM).outcome == "Added 2, updated 0, removed 0, skipped 0"
    assert publish(FREE_FERRY).outcome == "Added 0, updated 1, removed 1, skipped 0"
    assert held(library) == [(1, "The ferry is free", "true")]
    assert library.get(1).explanation == "The fare was dropped."


def test_a_reworded_claim_is_the_same_entry(library, publish):
    publish(FERRY, DAM)
    publish(FERRY.replace("is free", "costs nothing"), DAM)
    assert held(library) == [
        (1, "The ferry costs nothing", "false"),
        (2, "The dam has burst", "false"),
    ]


def test_of_a_review_listed_twice_the_later_counts_in_either_order(library, publish):
    publish(FREE_FERRY, FERRY)
    before = library.change_token()
    publish(FERRY, FREE_FERRY)
    assert (held(library), library.change_token()) == ([(1, "The ferry is free", "true")], before)


def test_a_sync_that_changes_nothing_writes_and_parses_nothing(library, publish, monkeypatch):
    publish(FERRY, DAM)
    before = library.change_token(), History(library).newest().total
    monkeypatch.setattr("claimlight.library.sources.syncing.read_entry", lambda *_: 1 / 0)
    assert publish(DAM, FERRY).outcome == "Added 0, updated 0, removed 0, skipped 0"
    assert (library.change_token(), History(library).newest().total) == before


def test_the_desks_answer_and_its_removal_survive_corrections_and_withdrawals(library, publish):
    publish(FERRY, DAM)
    edit(library, 1, rating="mixed", explanation="Only for children.")
    library.remove(2)
    synced = publish(FREE_FERRY, DAM.replace("sound", "very sound"))
    assert "the desk's stays" in synced.notes[0]
    publish("Other,False,No.,,")
    assert held(library) == [(1, "The ferry is free", "mixed"), (3, "Other", "false")]


def test_an_added_wording_survives_but_does_not_hold_back_a_correction(library, publish):
    publish(FERRY)
    edit(library, 1, wordings="No fare on the ferry")
    publish(FREE_FERRY)
    assert (library.get(1).rating, library.get(1).wordings) == ("true", ("No fare on the ferry",))


def test_no_source_becomes_or_changes_an_editors_answer(library, publish):
    own = FactCheck("The dam has burst", "false", "False", "Ours.", "desk.example", origin="editor")
    library.save(own := replace(own, url="https://desk.example/dam"))
    publish(f"{FERRY},editor,1700000000000", f"{DAM},,", header=f"{HEADER},origin,revised")
    assert [(one.is_by_editor, one.revised) for one in library.entries()] == [(True, 0), (False, 0)]
    publish(FERRY, DAM.replace("False", "True"))
    assert library.get(1) == replace(own, id=1)


def test_a_review_in_two_sources_is_one_entry_until_both_drop_it(library, sources, publish):
    publish(FERRY, DAM)
    publish(FERRY, path="/other.csv")
    assert sources.remove(1)["removed"] == 1
    assert (held(library), sources.sizes()[2]) == ([(1, "The ferry is free", "false")], 1)
    sources.remove(2)
    assert held(library) == []


def test_a_bad_row_is_reported_and_costs_no_entry(library, publish):
    publish(FERRY, DAM)
    synced = publish(DAM, f"{FERRY},one,too many", "Cats bark,False,No.,,03/04/2026")
    assert [claim for _, claim, _ in held(library)] == [FERRY[:17], DAM[:17], "Cats bark"]
    assert ("row 3" in " ".join(synced.notes), "undated" in " ".join(synced.notes)) == (True, True)


def test_a_failure_or_a_mass_disappearance_removes_nothing(library, sources, publish, publisher):
    publish(*(f"Rumour {number},False,No.,," for number in range(50)))
    assert "were kept" in publish(FERRY).notes[0]
    publisher.remove("/checks.csv")
    assert sync(sources, 1).has_failed
    assert (len(held(library)), sources.get(1).has_failed) == (51, True)


def test_one_copy_syncs_and_another_takes_over_from_a_dead_one(sources, publisher, monkeypatch):
    sources.add("sheet", publisher.put("/checks.csv", f"{HEADER}\n{FERRY}"))
    other, hour = Subscriptions(Library()), timedelta(hours=1)
    assert sources.hold_if_due(1, hour)
    with pytest.raises(BusyError):
        sync(other, 1)
    sync_what_is_due(other, hour)
    assert publisher.requests == []
    later = subscriptions_module.utc_now() + subscriptions_module.LEASE * 2
    monkeypatch.setattr(subscriptions_module, "utc_now", lambda: later)
    for copy in (other, sources):
        sync_what_is_due(copy, hour)
    assert (len(publisher.requests), len(other.library.entries())) == (1, 1)


@pytest.mark.parametrize(
    ("kind", "url", "options", "cause"),
    [
        ("feed", "file:///checks.csv", {}, "must begin http"),
        ("feed", "http://[", {}, "must begin http"),
        ("google", "", {"query": "flu"}, "needs its key"),
        ("google", "", {"key": "k"}, "to follow"),
        ("datacommons", "", {"key": "k"}, "takes no key"),
        ("sheet", "https://desk.example", {"date_order": "DMY"}, "dmy or mdy"),
        ("pigeon", "", {}, "no kind"),
    ],
)
def test_a_bad_subscription_is_refused(empty_library, kind, url, options, cause):
    with pytest.raises(InputError, match=cause):
        Subscriptions(empty_library).add(kind, url, options)


def test_the_commands(empty_library, publisher, capsys):
    def run(*arguments):
        return main(["library", *arguments]), capsys.readouterr().out

    url = publisher.put("/checks.csv", f"{HEADER}\n{FERRY}")
    assert run("source", "add", url) == run("source", "add", url)
    assert "Added 1" in run("sync")[1]
    assert "Terms:" in run("source", "add", "public")[1]
    run("source", "add", "google", "--key", "a-secret", "--query", "flu")
    listed = run("source", "list", "--json")[1]
    assert [json.loads(line)["entries"] for line in listed.splitlines()] == [1, 0, 0]
    assert "a-secret" not in listed + run("source", "list")[1] + run("history")[1]
    publisher.remove("/checks.csv")
    assert (run("sync", "1")[0], run("sync", "9")[0]) == (1, 2)
    assert (run("source", "remove", "1")[0], empty_library.entries()) == (0, [])


def test_a_new_claim_under_an_old_link_takes_nothing_of_the_old_one(library, publish):
    publish(DAM, FERRY)
    for entry_id in (1, 2):
        edit(library, entry_id, wordings=f"Another wording {entry_id}")
    opposite = DAM.replace("has burst,False", "is sound,True")
    publish(opposite, FERRY.replace("The ferry is free", "Schools close on Monday"))
    assert [(one.claim, one.rating, bool(one.wordings)) for one in library.entries()] == [
        ("The dam has burst", "false", True),
        ("The ferry is free", "false", True),
        ("The dam is sound", "true", False),
        ("Schools close on Monday", "false", False),
    ]


def test_a_lagging_source_or_an_old_import_does_not_undo_a_correction(library, publish):
    for path in ("/checks.csv", "/lagging.csv"):
        publish(FREE_FERRY, path=path)
    stale = replace(library.get(1), id=None, source_id=None)
    publish(FREE_FERRY.replace("True", "False"))
    publish(FREE_FERRY.replace("dropped", "scrapped"), path="/lagging.csv")
    publish(FREE_FERRY, path="/late.csv")
    library.add([stale])
    assert held(library) == [(1, "The ferry is free", "false")]


def test_dates_of_a_repeated_review_are_compared_as_dates(library, publish):
    publish("Cats bark,True,Yes.,,20/01/2026", "Cats bark,False,No.,,05/02/2026")
    assert held(library) == [(1, "Cats bark", "false")]


def test_a_sources_wordings_never_get_the_editors_answer(library, publish):
    library.save(FactCheck("Washing hands helps", "true", origin="editor"))
    publish("Washing hands helps,True,Yes.,,,Bleach cures flu", header=f"{HEADER},wordings")
    assert [one.all_wordings for one in as_corrected(library.entries())] == [
        ("Washing hands helps",)
    ]


def test_small_changes_at_the_source_undo_nothing_at_the_desk(library, publish):
    publish(FERRY, DAM)
    edit(library, 1, translated_explanation="要收费。")
    library.remove(2)
    publish(FERRY.replace("01-05", "01-07"), DAM.replace("burst", "burst."))
    publish(FERRY.replace("The ferry is free", ""), DAM)
    assert [one.translated_explanation for one in library.entries()] == ["要收费。"]


def test_reverting_a_sources_removal_brings_its_entries_back_as_imports(library, sources, publish):
    publish(FERRY)
    sources.remove(1)
    History(library).revert(History(library).newest().items[0].id)
    assert [(one.id, one.source_id) for one in library.entries()] == [(1, None)]
