"""The stored library. With CLAIMLIGHT_TEST_POSTGRES_URL set, on PostgreSQL too."""

import json
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from openpyxl import load_workbook
from sqlalchemy import text

from claimlight import ClaimlightError
from claimlight.cli.main import main
from claimlight.library.entry import FactCheck
from claimlight.library.exporting import export
from claimlight.library.importing import read_fact_checks
from claimlight.library.store import Library
from claimlight.storage.database import connect
from claimlight.storage.schema import metadata

AWKWARD = FactCheck(
    claim='=1+1 cures "flu", 流感; fast',
    rating="false",
    original_rating="Four kiwis",
    explanation="'-quoted, with a sign",
    publisher="@desk",
    url="https://desk.example/1?a=1&b=2",
    date="2021-03",
    language="en",
    translated_claim="一加一治流感",
    translated_explanation="不能",
    wordings=("+one", "two, too"),
    opposites=("No",),
    origin="model-written",
)


def test_the_migrations_build_the_schema(library):
    with connect(None).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_newer_format_is_a_clear_error(library):
    with connect(None).begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '99'"))
    with pytest.raises(ClaimlightError, match="upgrade claimlight"):
        Library()


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".json"])
def test_export_then_import_loses_nothing(library, tmp_path, suffix):
    library.add([AWKWARD])
    export(library.entries(), tmp_path / f"out{suffix}")
    assert read_fact_checks(tmp_path / f"out{suffix}").entries == [AWKWARD]


def test_exported_cells_open_as_text(tmp_path):
    export([AWKWARD], tmp_path / "out.xlsx")
    export([AWKWARD], tmp_path / "out.csv")
    assert load_workbook(tmp_path / "out.xlsx").active["A2"].data_type == "s"
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()[1].startswith("\"'=1+1")


def test_adding_again_adds_nothing_and_keeps_what_the_copy_lacks(library):
    library.add([AWKWARD])
    assert library.add([AWKWARD]) == {"unchanged": 1}
    assert library.add([replace(AWKWARD, explanation="Better", wordings=())]) == {"updated": 1}
    assert library.entries() == [replace(AWKWARD, explanation="Better", id=1)]


def test_an_interrupted_import_changes_nothing(library):
    library.add([AWKWARD])
    before = library.entries(), library.change_token()

    def interrupted():
        yield replace(AWKWARD, explanation="Changed")
        yield replace(AWKWARD, claim="New")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.add(interrupted())
    assert (library.entries(), library.change_token()) == before


def test_a_removed_starter_entry_stays_removed(tmp_path):
    url = f"sqlite:///{tmp_path / 'library.db'}"
    first, *others = Library(url).entries()
    Library(url).remove(first.id)
    assert Library(url).entries() == others


def test_the_commands(library, tmp_path, capsys):
    def run(*arguments):
        status = main(["library", *arguments])
        return status, *capsys.readouterr()

    sheet = tmp_path / "checks.csv"
    sheet.write_text("claim,rating\nVinegar cures asthma,False\nCats can bark,Four kiwis\n")
    status, printed, notes = run("import", str(sheet))
    assert (status, printed[:7], notes[:6]) == (0, "Added 2", "row 3:")
    assert run("import", str(sheet))[1].startswith("Added 0")
    found = json.loads(run("search", "醋能治哮喘", "--json")[1].splitlines()[0])
    assert found["claim"] == "Vinegar cures asthma"
    assert run("remove", str(found["id"]))[0] == 0
    assert run("remove", str(found["id"]))[0] == 2
    assert json.loads(run("list", "--json")[1])["claim"] == "Cats can bark"
