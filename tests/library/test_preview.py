"""What an import passes over, and how a person steers it."""

import json

import pytest
from openpyxl import Workbook
from openpyxl.worksheet.hyperlink import Hyperlink

from claimlight import InputError
from claimlight.library.importing import NoColumnsError, preview, read_fact_checks
from claimlight.tables.writing import write_table

URL = "https://desk.example/cats"


@pytest.fixture
def book(tmp_path):
    workbook = Workbook()
    sheets = {
        "Live": [
            ["March"],
            ["Claim", "Our rating", "Owner", "Spare"],
            ["Cats bark", "False", "Ann"],
        ],
        "Old": [["Heard", "Our take"], ["Dogs mew", "False"]],
        "Drafts": [["Claim", "Rating"], ["Pigs fly", "True"]],
        "Secret": [["Claim", "Rating"], ["Cows sing", "True"]],
    }
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook["Drafts"].sheet_state, workbook["Secret"].sheet_state = "hidden", "veryHidden"
    workbook["Live"].append(["Fish walk", "True"])
    workbook["Live"].row_dimensions[4].hidden = True
    workbook.save(tmp_path / "a.xlsx")
    return tmp_path / "a.xlsx"


def claims(found):
    return [entry.claim for entry in found.entries]


def test_everything_that_is_passed_over_is_named(book):
    found = read_fact_checks(book)
    assert (claims(found), found.skipped) == (["Cats bark"], 1)
    assert found.passed_over() == [
        'Passed over column "Owner" of sheet "Live", which holds "Ann".',
        "Passed over what is above the header: sheet Live, row 1.",
        "Passed over what is hidden: sheet Live, row 4.",
        'Passed over sheet "Old" (1 row): it has no claim column or no rating column.',
        'Passed over sheet "Drafts" (1 row): it is hidden.',
        'Passed over sheet "Secret" (1 row): it is hidden.',
    ]
    assert found.sheets[0].columns == [
        ("Claim", "claim", "Cats bark"),
        ("Our rating", "rating", "False"),
        ("Owner", "", "Ann"),
        ("Spare", "", ""),
    ]


def test_sheets_and_columns_can_be_chosen(book):
    columns = {"heard": "claim", "Our take": "rating"}
    found = read_fact_checks(book, columns=columns, sheets=["Old", "Drafts"])
    assert claims(found) == ["Dogs mew", "Pigs fly"]
    assert [sheet.unread for sheet in found.sheets] == ["not chosen", "", "", "hidden"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sheets": ["Lvie"]}, 'no filled sheet "Lvie"; it has "Live", "Old"'),
        ({"columns": {"Onwer": "publisher"}}, 'no column "Onwer"; it has "Claim"'),
        ({"columns": {"Owner": "writer"}}, 'no field "writer"; there are claim, rating'),
        ({"columns": {"Our rating": ""}}, 'no header row.*"Drafts" .1 row.: it is hidden'),
    ],
)
def test_a_choice_that_cannot_be_met_is_refused(book, options, cause):
    with pytest.raises(InputError, match=cause):
        read_fact_checks(book, **options)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_unknown_headings_are_shown_and_can_be_mapped_as_shown(tmp_path, suffix):
    path, rows = (
        tmp_path / f"a{suffix}",
        [["What we\nheard", "👍", "Link"], ["Cats bark", "False", URL]],
    )
    if suffix == ".jsonl":
        path.write_text(json.dumps(dict(zip(*rows, strict=True))))
    else:
        write_table(path, rows)
    found = preview(path)
    assert isinstance(found.fault, NoColumnsError)
    headings = [column.heading for column in found.sheets[0].columns]
    found = preview(path, columns=dict(zip(headings, ["claim", "rating", ""], strict=True)))
    assert [(one.claim, one.rating, one.url) for one in found.entries] == [
        ("Cats bark", "false", "")
    ]
    (sentence,) = found.passed_over()
    assert sentence.startswith('Passed over column "Link"')


def test_a_chosen_column_beats_a_usual_name_and_may_have_no_heading(tmp_path):
    write_table(
        path := tmp_path / "a.csv", [["Title", "", "Rating"], ["No!", "Cats bark", "False"]]
    )
    found = read_fact_checks(path, columns={"column 2": "claim"})
    assert claims(found) == ["Cats bark"]
    assert found.passed_over() == ['Passed over column "Title", which holds "No!".']


def test_a_faulty_row_still_lets_the_columns_be_shown(tmp_path):
    write_table(
        path := tmp_path / "a.csv", [["claim", "rating", "date"], ["Cats", "False", "3/4/21"]]
    )
    found = preview(path)
    assert (found.entries, len(found.sheets[0].columns)) == ([], 3)
    assert "ambiguous" in str(found.fault)


def test_a_key_that_only_a_later_record_fills_is_named(tmp_path):
    records = [
        {"claim": one, "rating": "False", "tags": tags} for one, tags in [("A", []), ("B", [1])]
    ]
    (path := tmp_path / "a.json").write_text(json.dumps(records))
    assert read_fact_checks(path).passed_over() == ['Passed over column "tags", which holds "[1]".']


@pytest.mark.parametrize(
    ("heading", "shown", "links", "url"),
    [
        ("Article", "Read more", {"D2": URL}, URL),
        ("Fact check URL", "desk.example", {"D2": URL}, URL),
        ("Link", f"{URL}/new", {"D2": URL}, f"{URL}/new"),
        ("Link", "https://desk.example/c…", {"D2": URL}, URL),
        ("Link", f'=HYPERLINK("{URL}","Read more")', {}, URL),
        ("Link", '=HYPERLINK($E2,"Read more")', {}, f"{URL}/e"),
        ("Link", "Read more", {"D2": "javascript:alert(1)"}, ""),
        ("Link", None, {"A2": URL}, ""),
        ("Notes", None, {"A2": URL, "C2": "https://desk.example/"}, URL),
        ("Notes", None, {"A2": "https://social.example/post", "C2": URL}, URL),
        ("Source", "Desk", {"D2": URL}, URL),
    ],
)
def test_a_cells_hyperlink_is_kept(tmp_path, heading, shown, links, url):
    sheet = Workbook().active
    sheet.append(["Claim", "Rating", "Publisher", heading, "Raw"])
    sheet.append(["Cats bark", "False", "Desk", shown, f"{URL}/e"])
    for place, target in links.items():
        sheet[place].hyperlink = target
    sheet["B2"].hyperlink = Hyperlink("B2", location="Sheet!A1")
    sheet.parent.save(tmp_path / "a.xlsx")
    (entry,) = read_fact_checks(tmp_path / "a.xlsx").entries
    assert (entry.claim, entry.publisher, entry.url) == ("Cats bark", "Desk", url)
