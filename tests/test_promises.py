"""What the release offered is still offered, and what it wrote still opens.

The release itself wrote the data in `released`. Never regenerate it to make a test pass.
"""

import json
import re
import runpy
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

from claimlight import Checker
from claimlight.desk.reports import Reports
from claimlight.desk.shares import Shares
from claimlight.library.store import Library

FOLDER = Path(__file__).with_name("released")
RELEASED = json.loads((FOLDER / "offer.json").read_text(encoding="utf-8"))
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
OFFER = runpy.run_path(str(FOLDER / "offer.py"))

ANSWERED = (
    "Tell everyone: the tap water in Marlow Bay has been poisoned by the old tannery, "
    "so do not drink it!"
)
LABELLED = "See you all at the picnic on Saturday afternoon."
TREES = (
    "The council is going to cut down every tree in Fenwick Park next Monday to build a car park."
)
SCHOOLS = "青禾市所有小学下周一起停课一个月，请家长互相转告。"


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAIMLIGHT_DATABASE_URL", f"sqlite:///{tmp_path_factory.mktemp('new')}/db")
        patch.setenv("CLAIMLIGHT_STARTER_LIBRARY", "0")
        return OFFER["offer"]()


@pytest.fixture
def released_library(tmp_path, monkeypatch):
    path = tmp_path / "released.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((FOLDER / "library.sql").read_text(encoding="utf-8"))
    monkeypatch.setenv("CLAIMLIGHT_DATABASE_URL", f"sqlite:///{path}")
    monkeypatch.setenv("CLAIMLIGHT_STARTER_LIBRARY", "0")
    return Library()


def like(new, old):
    """`new` as JSON has it, less the fields that `old` lacks."""
    if isinstance(old, dict):
        return {name: like(new[name], old[name]) for name in old}
    if isinstance(old, list):
        return [like(*pair) for pair in zip(new, old, strict=True)]
    return new


def unnamed(route):
    return re.sub("<.*?>", "<>", route)


def assert_accepts_as_much(new, old):
    assert new["nargs"] == old["nargs"] or (old["nargs"] is None and new["nargs"] == "?")
    assert old["required"] or not new["required"]
    assert not new["choices"] or (old["choices"] and {*old["choices"]} <= {*new["choices"]})


def test_names_are_still_exported(today):
    assert {*RELEASED["names"]} <= {*today["names"]}


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_calls_still_mean_the_same(today, name):
    old, new = RELEASED["signatures"][name], today["signatures"][name]
    positional = [parameter for parameter in old if parameter[1] != "KEYWORD_ONLY"]
    assert new[: len(positional)] == positional
    assert [parameter for parameter in new if parameter in old] == old
    for added, kind, *default in (parameter for parameter in new if parameter not in old):
        assert default or kind.startswith("VAR_"), f"{added} is new, and required"


def test_results_keep_their_fields_in_order(today):
    for name, old in RELEASED["results"].items():
        assert [field for field in today["results"][name] if field in old] == old, name


def test_replies_keep_their_fields(today):
    for name, old in RELEASED["replies"].items():
        assert {*old} <= {*today["replies"][name]}, name


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_commands_keep_their_arguments(today, command):
    old, new = RELEASED["commands"][command], today["commands"][command]
    kept = len(old["positionals"])
    for pair in zip(new["positionals"][:kept], old["positionals"], strict=True):
        assert_accepts_as_much(*pair)
    for flag in old["flags"]:
        assert_accepts_as_much(new["flags"][flag], old["flags"][flag])
    added = [new["flags"][flag] for flag in new["flags"].keys() - old["flags"].keys()]
    assert not any(argument["required"] for argument in added + new["positionals"][kept:])


def test_routes_are_still_served(today):
    assert {*map(unnamed, RELEASED["routes"])} <= {*map(unnamed, today["routes"])}


def test_a_released_database_keeps_its_fact_checks(released_library):
    entries = [asdict(entry) for entry in released_library.entries()]
    assert like(entries, EXPECTED["fact_checks"]) == EXPECTED["fact_checks"]


def test_a_released_database_keeps_its_reports(released_library):
    reports = Reports(released_library.database)
    waiting = [(one.text, one.count, one.asked) for one in reports.queue().items]
    assert waiting == [(TREES, 2, 1), (SCHOOLS, 1, 1)]
    resolved = [(one.text, one.label, one.fact_check_id) for one in reports.resolved().items]
    assert resolved == [(LABELLED, "no_claim", None), (ANSWERED, None, 4)]
    assert reports.labelled() == {ANSWERED: "fake", LABELLED: "no_claim"}


def test_a_released_link_still_opens(released_library):
    token, check = EXPECTED["shared"]["token"], EXPECTED["shared"]["check"]
    shared = Shares(released_library.database).get(token)
    assert (like(shared.check.to_dict(), check), shared.language) == (check, "en")
    page = OFFER["gateway"]().test_client().get(f"/shared/{token}")
    assert page.status_code == 200
    assert check["text"] in re.sub("<.*?>", "", page.text)
    assert "https://news.example/ferry" in page.text


def test_new_copies_join_released_rumours(released_library):
    reports, checker = Reports(released_library.database), Checker(library=False)
    copies = [TREES, TREES.replace("council", "councel"), SCHOOLS, f"{SCHOOLS}！！"]
    for check in checker.check_all(copies):
        reports.add(check, "ask", "a new conversation")
    assert [(one.text, one.count) for one in reports.queue().items] == [(TREES, 4), (SCHOOLS, 3)]


def test_a_released_answer_reaches_the_next_reader(released_library):
    check = Checker().check(ANSWERED)
    assert (check.verdict, check.basis) == ("fake", "fact_check")
    cited = {(one.id, one.origin, one.stance) for claim in check.claims for one in claim.evidence}
    assert (4, "editor", "agrees") in cited


def test_a_released_classifier_scores_as_it_did(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_RUNTIME", "torch")
    shutil.unpack_archive(FOLDER / "classifier.zip", tmp_path)
    checker, expected = Checker(classifier=tmp_path, library=False), EXPECTED["fake_probabilities"]
    scores = {text: checker.check(text).fake_probability for text in expected}
    assert scores == pytest.approx(expected, abs=0.01)
