"""Every change can be seen and undone, and a backup holds everything."""

import os
import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from sqlalchemy import select

from claimlight import Check, Segment
from claimlight.cli.main import main
from claimlight.desk.editing import Desk
from claimlight.desk.uploads import Upload
from claimlight.library.entry import FactCheck
from claimlight.library.history import History
from claimlight.library.store import Library
from claimlight.parts import Parts
from claimlight.storage.schema import metadata

FERRY = FactCheck("The ferry is free", "false", "False", "No.", "Desk", date="2026-01-05")
FREE = replace(FERRY, rating="true", original_rating="True", explanation="", date="2026-02-01")
CATS = FactCheck("Cats can bark", "false", wordings=("Garlic cures COVID", "猫会汪汪叫"))


def test_reverting_any_acts_from_the_last_gives_each_earlier_library(library):
    rng, history, states = random.Random(5), History(library), []
    for step in range(25):
        states.append(([*map(vars, known := library.entries())], history.newest().total))
        with library.act("A step") as act:
            if known and step % 3:
                entry = rng.choice(known)
                library.save(replace(entry, explanation=str(step)))
                if step % 3 == 2:
                    library.remove(entry.id)
            else:
                library.add(FactCheck(f"Claim {step} {one}", "false") for one in "ab")
        states[-1] = states[-1][0], act.id
    for before, act_id in reversed(states):
        assert history.revert(act_id).kept == 0
        assert [*map(vars, library.entries())] == before


def test_an_import_is_undone_whole_but_for_what_was_edited_since(library):
    library.add([FERRY])
    with library.act("Imported checks.csv", "Ada") as act:
        assert library.add([FREE, CATS, FactCheck("Dogs purr", "false")]) == {
            "updated": 1,
            "added": 2,
        }
    library.save(replace(CATS, id=2, explanation="They cannot."))
    history = History(library)
    assert [one.kind for one in history.changes(act.id).items] == ["updated", "added", "added"]
    assert (history.get(act.id).who, history.revert(act.id)) == ("Ada", (2, 1, 0))
    assert library.entries() == [
        replace(FERRY, id=1),
        replace(CATS, id=2, explanation="They cannot."),
    ]


@pytest.mark.parametrize(
    ("first", "second", "ratings"),
    [
        ([FERRY], [FREE], ["true"]),
        ([FREE], [FERRY], ["true"]),
        ([FERRY], [FERRY, FREE], ["false", "true"]),
        ([FERRY], [replace(FREE, publisher="Another")], ["false", "true"]),
        ([replace(FERRY, origin="editor")], [FREE], ["false", "true"]),
    ],
)
def test_only_a_publishers_own_later_rating_replaces_theirs(empty_library, first, second, ratings):
    empty_library.add(first)
    empty_library.add(second)
    entries = empty_library.entries()
    assert [one.rating for one in entries] == ratings
    assert not any(one.rating == "true" and one.explanation for one in entries)


def test_search_finds_wordings_and_numbers_and_puts_them_first(library):
    library.add([CATS, FactCheck("Nothing cures COVID, not even 1 garlic clove", "true")])
    for search, ids in [("garlic cures covid.", [1]), ("Garlic cures COVID", [1, 2])]:
        assert [one.id for one in library.newest(search).items][: len(ids)] == ids
    for search, ids in [("汪汪", [1]), ("1", [1, 2]), ("no. 2", [2]), ("9" * 5000, []), ("²", [])]:
        assert [one.id for one in library.newest(search).items] == ids


def everything(library):
    with library.database.transaction() as connection:
        return {
            name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
            if name != "library_state"
        }


def test_a_backup_moves_everything_to_another_database_and_back(library, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_HOME", str(tmp_path))
    desk, check = (
        Desk(Parts()),
        Check("猫 😀", "zh", "unsure", "none", 0, (Segment("猫 😀", 0),), ()),
    )
    library.add([FERRY, CATS, FactCheck("Removed", "false")])
    library.remove(3)
    desk.reports.add(check, "ask", "a")
    desk.shares.add(check, "zh", "a")
    desk.counts.note(check)
    desk.counts.flush()
    desk.uploads.keep(Upload("a.csv", b"\0\xff"))
    desk.accounts.sign_in(desk.accounts.add("Ada", "a long password", is_lead=True))
    desk.sources.add("feed", "https://desk.example/feed")
    before, own_url = everything(library), os.environ["CLAIMLIGHT_DATABASE_URL"]
    for number, url in enumerate([f"sqlite:///{tmp_path}/other.db", own_url]):
        assert main(["backup", str(tmp_path / f"{number}.backup")]) == 0
        monkeypatch.setenv("CLAIMLIGHT_DATABASE_URL", url)
        Library().add([FactCheck("Written after the backup", "false")])
        token = Library().change_token()
        assert main(["restore", str(tmp_path / f"{number}.backup")]) == 0
        assert (everything(Library()), Library().change_token() != token) == (before, True)
        with pytest.raises(ZeroDivisionError), (restored := Library()).act("A trial"):
            assert restored.save(FactCheck("New", "false")) > 3
            raise ZeroDivisionError
    set_aside = [one.read_bytes() for one in (tmp_path / "data").glob("before-restore*")]
    assert [b"Written after the backup" in one for one in set_aside] == [True, True]


def test_a_released_database_restores_as_a_backup(library, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_HOME", str(tmp_path))
    with closing(sqlite3.connect(old := tmp_path / "old.db")) as connection:
        connection.executescript(
            (Path(__file__).parents[1] / "released/library.sql").read_text("utf-8")
        )
    content = old.read_bytes()
    assert main(["restore", str(old)]) == 0
    assert (library.get(4).is_by_editor, old.read_bytes()) == (True, content)
    chinese = [one for entry in library.entries() for one in entry.wordings if not one.isascii()]
    assert all(library.newest(wording).total for wording in chinese)


def test_what_is_no_backup_changes_nothing(empty_library, tmp_path):
    empty_library.add([FERRY])
    whole = tmp_path / "whole"
    assert main(["backup", str(whole)]) == 0
    for content in (b"", b"claim,rating", whole.read_bytes()[:20_000]):
        (tmp_path / "bad").write_bytes(content)
        assert main(["restore", str(tmp_path / "bad")]) == 2
    assert main(["backup", str(tmp_path / "library.db")]) == main(["backup", str(tmp_path)]) == 2
    assert empty_library.entries() == [replace(FERRY, id=1)]


def test_only_the_editors_own_later_export_changes_their_answer(empty_library):
    answer = replace(FERRY, origin="editor", revised=200, explanation="Ours.")
    empty_library.add([answer])
    empty_library.add([FERRY])
    empty_library.add([replace(answer, revised=100, explanation="Older.")])
    assert empty_library.get(1).explanation == "Ours."
    assert empty_library.add([replace(answer, explanation="Mended.")]) == {"updated": 1}
