"""Choosing the column of messages, and numbering its rows."""

import json
import re

import pytest
from openpyxl import Workbook

from claimlight import InputError
from claimlight.cli.main import main
from claimlight.tables.messages import open_messages
from claimlight.tables.writing import CUT, write_table

FIRST, SECOND = "Cats can bark", "Dogs can mew"
QUESTION = "What was the message that you received, "


def offered(path, column):
    with pytest.raises(InputError) as error:
        open_messages(path, column)
    return re.findall(r'"([^"]+)"', str(error.value).partition("one of")[2])


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
@pytest.mark.parametrize(
    "names",
    [
        [f"{QUESTION}in full?", f"{QUESTION}in short?"],
        ["", "heard"],
        ["💬", "-"],
        ["What\nwas heard", "What was\nheard"],
        ['The "$5" tip', "column 1"],
    ],
)
def test_every_name_that_is_offered_is_accepted(tmp_path, names, suffix):
    path = tmp_path / f"a{suffix}"
    if suffix == ".jsonl":
        path.write_text(json.dumps(dict(zip(names, [FIRST, SECOND], strict=True))))
    else:
        write_table(path, [names, [FIRST, SECOND]])
    for wrong in (None, "nothing"):
        texts = [
            [row.text for row in open_messages(path, one).rows()] for one in offered(path, wrong)
        ]
        assert texts == [[FIRST], [SECOND]]


def test_a_numbered_name_is_accepted_under_a_wide_title(tmp_path):
    write_table(path := tmp_path / "a.csv", [["Tips", "2026"], ["text", "text"], [FIRST, SECOND]])
    assert offered(path, "nothing") == ["text", "text 2"]
    assert [row.text for row in open_messages(path, "text 2").rows()] == [SECOND]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_rows_are_numbered_as_a_spreadsheet_numbers_them(tmp_path, suffix):
    rows = [
        ["Tips of\nMarch"],
        [],
        ["id", "text"],
        [1, "Cats\n\ncan bark"],
        ["", ""],
        [],
        [2, SECOND],
    ]
    write_table(path := tmp_path / f"a{suffix}", rows)
    assert [(row.place, row.text) for row in open_messages(path).rows()] == [
        ("row 4", "Cats\n\ncan bark"),
        ("row 7", SECOND),
    ]


def test_the_separator_line_that_excel_hides_is_no_row(tmp_path):
    (path := tmp_path / "a.csv").write_text(f"sep=;\nid;text\n1;{FIRST}\n")
    assert [row.place for row in open_messages(path).rows()] == ["row 2"]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.csv", "id,text\n1,%s\n"),
        ("a.txt", "%s\n"),
        ("a.jsonl", '{"text": "%s"}'),
        ("a.json", '["%s"]'),
    ],
)
def test_messages_are_read_in_the_chosen_encoding(tmp_path, name, form, capsys):
    (path := tmp_path / name).write_bytes((form % "喝醋能杀死病毒").encode("gbk"))
    assert [row.text for row in open_messages(path, encoding="gbk").rows()] == ["喝醋能杀死病毒"]
    assert main(["check", "--file", str(path)]) == 2
    assert "--encoding NAME" in capsys.readouterr().err
    assert main(["check", "--file", str(path), "--encoding", "klingon"]) == 2
    assert 'no encoding "klingon"' in capsys.readouterr().err


def test_hidden_messages_are_checked_too(tmp_path):
    workbook = Workbook()
    for sheet, text in ((workbook.active, FIRST), (workbook.create_sheet(), SECOND)):
        sheet["A1"], sheet["A2"] = "text", text
        sheet.row_dimensions[2].hidden = True
    sheet.sheet_state = "hidden"
    workbook.save(path := tmp_path / "a.xlsx")
    assert [row.text for row in open_messages(path).rows()] == [FIRST, SECOND]


def test_a_cell_too_long_for_excel_says_that_it_was_cut(tmp_path):
    write_table(path := tmp_path / "a.xlsx", [["text", "more"], [FIRST, "😀" * 20_000]])
    (row,) = open_messages(path).rows()
    assert row.values["more"].endswith(f"😀{CUT}")
    assert len(row.values["more"].encode("utf-16-le")) <= 2 * 32_767
