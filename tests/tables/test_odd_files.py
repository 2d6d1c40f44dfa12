"""Damaged and outsized files, through everything that reads a user's file."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from claimlight.cli.main import main
from claimlight.library.importing import read_fact_checks
from claimlight.tables import workbooks
from claimlight.tables.messages import open_messages

CLAIM = "Cats can bark"


def text(value, place=""):
    position = f' r="{place}"' if place else ""
    return f'<c{position} t="inlineStr"><is><t>{value}</t></is></c>'


def workbook(folder, rows):
    """Write a header and one good row, then `rows` as XML."""
    Workbook().save(blank := BytesIO())
    sheet = (
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
        f'<row r="1">{text("claim")}{text("rating")}</row>'
        f'<row r="2">{text(CLAIM)}{text("False")}</row>{rows}</sheetData></worksheet>'
    )
    with (
        ZipFile(blank) as old,
        ZipFile(folder / "a.xlsx", "w", ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            new.writestr(name, sheet if name.endswith("sheet1.xml") else old.read(name))
    return folder / "a.xlsx"


def csv(folder, content):
    (folder / "a.csv").write_text(content)
    return folder / "a.csv"


ODD = {
    "shared string": lambda folder: workbook(folder, '<row><c t="s"><v>9</v></c></row>'),
    "beyond Excel's last": lambda folder: workbook(folder, f'<row r="2000000000">{text(1)}</row>'),
    "empty cells": lambda folder: workbook(folder, f"<row>{'<c/>' * 1000}</row>" * 10_000),
    "row 3: it has more than 16,384": lambda folder: workbook(
        folder, f"<row>{text(1, 'ZZZ3')}</row>"
    ),
    "row 1: it has more than 16,384": lambda folder: csv(
        folder, f"claim,rating{',x' * 10**6}\n{CLAIM},False\n"
    ),
    "xlsx: it has more than 16,384": lambda folder: workbook(
        folder, f"<row>{'<c><v>1</v></c>' * 10**6}</row>"
    ),
    "not an Excel workbook": lambda folder: workbook(folder, "<row><c><v>x</v></c></row>"),
}


@pytest.mark.parametrize("cause", ODD)
def test_an_odd_file_gets_status_2_and_one_line(cause, tmp_path, empty_library, capsys):
    path = str(ODD[cause](tmp_path))
    for command in (
        ["check", "--file", path],
        ["library", "import", path],
        ["train", "classifier", "--data", path, "--out", str(tmp_path / "out")],
    ):
        assert main(command) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line


def formatted(rows):
    row = '<row r="#">' + "".join(f'<c r="{column}#" s="0"/>' for column in "ABCDEFGHI")
    return "".join(f'{row}<c r="XFD#"></c></row>'.replace("#", str(number)) for number in rows)


@pytest.mark.parametrize(
    "build",
    [
        lambda folder: workbook(folder, formatted(range(3, 50_000))),
        lambda folder: workbook(folder, formatted([2_000_000_000])),
        lambda folder: csv(folder, f"claim,rating\n{CLAIM},False\n" + ",,,,,,,,,\n" * 100_000),
        lambda folder: csv(folder, f"claim,rating{',' * 10**6}\n{CLAIM},False{',' * 10**6}\n"),
    ],
)
def test_a_good_sheet_with_stray_formatting_is_read(build, tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_EMPTY_CELLS", 100)
    path = build(tmp_path)
    assert [entry.claim for entry in read_fact_checks(path).entries] == [CLAIM]
    assert [row.values for row in open_messages(path).rows()] == [
        {"claim": CLAIM, "rating": "False"}
    ]


def test_an_empty_cell_or_row_keeps_its_place_where_the_next_counts_on_it(tmp_path):
    path = workbook(tmp_path, f'<row r="5"/><row><c r="A6"/>{text("True")}</row>')
    *_, last = open_messages(path).rows()
    assert (last.place, last.values) == ("row 6", {"claim": None, "rating": "True"})


def test_a_link_formula_that_was_filled_down_follows_its_row(tmp_path):
    formulas = {
        4: '<f t="shared" ref="C4:C5" si="0">HYPERLINK(D4,"See")</f>',
        5: '<f t="shared" si="0"/>',
    }
    rows = f'<row r="3">{text("claim")}{text("rating")}{text("link")}{text("raw")}</row>' + "".join(
        f'<row r="{row}">{text(CLAIM)}{text("False")}<c r="C{row}" t="str">{formula}<v>See</v></c>'
        f"{text(f'https://desk.example/{row}')}</row>"
        for row, formula in formulas.items()
    )
    urls = [entry.url for entry in read_fact_checks(workbook(tmp_path, rows)).entries]
    assert urls == ["", "https://desk.example/4", "https://desk.example/5"]
