"""An export imports again as it was."""

import json
import random
import time
from typing import get_args

import pytest
from openpyxl import load_workbook

from claimlight.library.entry import FactCheck
from claimlight.library.exporting import export
from claimlight.library.importing import read_fact_checks
from claimlight.results import Category, Rating

PIECES = [*"=+-@'\",;|\\<&😀猫é", "a b", "_x000A_", "_x005F_", "x005F_", "&amp;", "<b>", "007"]
LABELS = ["True", "False", "Barely true", "Satire", "Opinion", "Legend", "Four kiwis", "unrated"]


def random_entries(seed):
    chance = random.Random(seed)

    def text(most=12):
        return "".join(chance.choices(PIECES, k=chance.randint(1, most)))

    return [
        FactCheck(
            claim=f"{text()}{number}",
            rating=chance.choice(get_args(Rating)),
            original_rating=chance.choice(LABELS),
            category=chance.choice(get_args(Category)),
            explanation="😀" * 20_000 if number == 3 else text(),
            publisher=text(),
            url=chance.choice(["", "https://desk.example/?a=1&b=2"]),
            date=chance.choice([None, "2021", "2021-03", "2021-03-04"]),
            language="en",
            translated_claim=text(),
            wordings=tuple(text(60) for _ in range(3000 if number == 7 else number % 3)),
            opposites=(text(),),
            origin=chance.choice(["", "editor"]),
            revised=chance.choice([0, chance.randrange(1_700_000_000_000)]),
        )
        for number in range(200)
    ]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".json"])
def test_every_field_comes_back(tmp_path, suffix):
    entries = random_entries(seed=1)
    export(entries, path := tmp_path / f"out{suffix}")
    found = read_fact_checks(path)
    assert (len(found.entries), found.passed_over()) == (len(entries), [])
    pairs = zip(entries, found.entries, strict=True)
    assert [
        name for old, new in pairs for name in vars(old) if vars(old)[name] != vars(new)[name]
    ] == []


def test_no_cell_is_longer_than_excel_holds(tmp_path):
    export(random_entries(seed=1), path := tmp_path / "out.xlsx")
    cells = (cell for row in load_workbook(path).active.values for cell in row if cell)
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in cells) <= 32_767


def test_a_label_that_is_changed_in_an_export_changes_the_rating(tmp_path):
    export([FactCheck("Cats bark", "true", "Correct")], path := tmp_path / "out.csv")
    path.write_bytes(path.read_bytes().replace(b"Correct", b"Hoax"))
    assert [entry.rating for entry in read_fact_checks(path).entries] == ["false"]


def test_no_time_of_revision_outranks_a_later_answer_and_the_order_is_kept(tmp_path):
    times = [10**30, "2021-03-04", "9999-01-01T00:00Z", "soon", 10**15]
    rows = ({"claim": f"A {one}", "rating": "False", "revised": one} for one in times)
    (path := tmp_path / "a.json").write_text(json.dumps(list(rows)))
    found = read_fact_checks(path)
    last, past, third, nonsense, fourth = (entry.revised for entry in found.entries)
    assert 0 == nonsense < past < third < fourth < last < time.time() * 1000
    assert found.notes == ['line 1, item 4: "soon" is not a time of revision, left out']
