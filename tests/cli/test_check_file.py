"""`claimlight check --file`"""

import csv
import gc
import json
from datetime import datetime
from weakref import WeakSet

import pytest
from openpyxl import Workbook, load_workbook

from claimlight import Check, InputError
from claimlight.cli import check_file
from claimlight.cli.file_results import BATCH, check_rows, write_report, write_results
from claimlight.cli.main import main
from claimlight.tables.messages import open_messages

FIRST, SECOND = "Garlic cures COVID, they say", "喝醋能杀死病毒"


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_bytes(content.encode(errors="surrogateescape"))
        else:
            workbook = Workbook()
            for row in content:
                workbook.active.append(row)
            workbook.save(path)
        return path

    return write


@pytest.fixture
def run(checker, monkeypatch, capsys):
    monkeypatch.setattr(check_file, "Checker", lambda **models: checker)

    def command(*arguments):
        return main(["check", "--file", *map(str, arguments)]), *capsys.readouterr()

    return command


def read(path, column=None):
    return [row.text or f"{row.place}!" for row in open_messages(path, column).rows()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f'id,text\n1,"{FIRST}"\n2,{SECOND}\n'),
        ("a.CSV", f"\ufeffMessages\r\n\r\nID; Message \r\n1;{FIRST}\r\n;\r\n2;{SECOND}"),
        ("a.csv", f"text\n{FIRST}\n{SECOND}\n"),
        ("a.csv", f"```csv\ntext;id\n{FIRST};1\n{SECOND};2\n```\n"),
        ("a.csv", f"text;;\n{FIRST};;\n{SECOND};;\n"),
        ("a.csv", f'"{FIRST}"\n{SECOND}\n'),
        ("a.csv", f'id,text\n1,"{FIRST}"\nid,text\n2,{SECOND}\n'),
        ("a.csv", f',wording,kind\n0,"{FIRST}",tweet\n1,{SECOND},text\n'),
        ("a.csv", f"wording;note\n{FIRST};\n{SECOND};\n"),
        ("a.csv", f'Time,What did you receive?\n9:00,"{FIRST}"\n9:05,{SECOND}\n'),
        ("a.csv", f'sender,type,msg\nAnn,text,"{FIRST}"\nBo,text,{SECOND}\n'),
        ("a.csv", f'Rumour,,\nid,msg,src\n1,"{FIRST}",a\n2,{SECOND},b\n'),
        ("a.csv", f'Exported,2026\nid,text\n1,"{FIRST}"\n2,{SECOND}\n'),
        ("a.csv", f'id,text\n1,"{FIRST}"\n\ufeffText,id\n{SECOND},2\n'),
        ("a.csv", f"id;msg\n1;{FIRST}\n2;{SECOND}\n"),
        ("a.txt", f"id\ttext\tDate of first report\n1\t{FIRST}\t\n2\t{SECOND}\t\n"),
        ("a.tsv", f"内容\t来源\n{FIRST}\t群\n{SECOND}\t群\n"),
        ("a.txt", f"{FIRST}\n\n{SECOND}\n"),
        ("a.txt", f"id\ttext\n1\t{FIRST}\n2\t{SECOND}\n"),
        ("a.jsonl", f'{{"id": 1, "text": "{FIRST}"}}\n\n{{"Text": "{SECOND}"}}\n'),
        ("a.jsonl", f'"{FIRST}"\n"{SECOND}"\n'),
        ("a.jsonl", json.dumps([{"text": FIRST}, {"text": SECOND}])),
        ("a.jsonl", f'{{"text": "{FIRST}"}},\n{{"text": "{SECOND}"}},\n'),
        ("a.json", json.dumps([{"body": FIRST}, {"body": SECOND}], indent=2)),
        ("a.xlsx", [["March's tips"], [], [None, "TEXT", "n"], [None, FIRST, 1], [None, SECOND]]),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_messages(save, name, content):
    assert read(save(name, content)) == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("content", "column", "cause"),
    [
        ("text,claim\na b c,d e f\n", None, '--column one of "text", "claim"'),
        ("heard,reply\nCats can bark,No they cannot\n", None, '"heard", "reply"'),
        ("Cats can bark,Ann\nDogs can mew,Bo\n", None, "add a header row"),
        ("tweet,Cats can bark\ntweet,Dogs can mew\n", None, "add a header row"),
        ("1,Can cats bark?\n2,Dogs can mew\n", None, "add a header row"),
        ("id,text\n1,Cats can bark\n", "body", 'no column "body".*"id", "text"'),
    ],
)
def test_an_ambiguous_column_names_the_choices(save, content, column, cause):
    with pytest.raises(InputError, match=cause):
        read(save("a.csv", content), column)


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a.txt", ["Rumour, unverified", FIRST, SECOND]),
        ("a.txt", [SECOND, "传言|吃蒜治病", FIRST]),
        ("a.csv", ["Vaccines kill", *[SECOND] * 8, "Rumour", "Cats can bark"]),
    ],
)
def test_no_message_is_taken_for_a_header(save, name, lines):
    assert read(save(name, "\n".join(lines))) == lines


def test_what_is_passed_over_is_named(tmp_path):
    workbook = Workbook()
    for row in (["March"], ["id", "text"], [1, FIRST]):
        workbook.active.append(row)
    workbook.create_sheet("Feb").append([SECOND])
    workbook.save(tmp_path / "a.xlsx")
    notes = [note.partition(":")[0] for note in open_messages(tmp_path / "a.xlsx").notes]
    assert notes == ["sheet Sheet, row 1", "sheet Feb, row 1 and on"]


def test_the_column_may_be_named_in_any_case(save):
    assert read(save("a.csv", "text,Their Claim\na b,c d\n"), "their claim") == ["c d"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n1,a b\n2,"never closed\n3,"c, d"\n'),
        ("a.csv", 'id,text\n1,a b\n2,one, two\n3,"c, d"\n'),
        ("a.csv", 'id,text\n1,a b\n2,\n3,"c, d"\n'),
        ("a.csv", 'id,text\n1,a b\n2,caf\udce9\n3,"c, d"\n'),
        ("a.txt", f"\na b\n{'x' * 30_001}\nc, d\n"),
        ("a.jsonl", '\n{"text": "a b"}\n{"text":\n{"text": "c, d"}\n'),
        ("a.jsonl", '\n{"text": "a b"}\n{"text": ["x"]}\n{"text": "c, d"}\n'),
        ("a.jsonl", '\n{"text": "a b"}\n{"text": "\\ud800"}\n{"text": "c, d"}\n'),
    ],
)
def test_a_bad_row_is_numbered_and_loses_no_other(save, run, tmp_path, name, content):
    place = "row 3" if name == "a.csv" else "line 3"
    assert read(save(name, content)) == ["a b", f"{place}!", "c, d"]
    status, _, notes = run(tmp_path / name, "--out", tmp_path / "out.xlsx")
    header, *rows = load_workbook(tmp_path / "out.xlsx").active.values
    errors = [row[header.index("error")] for row in rows]
    assert (status, f"{place}: not checked" in notes) == (0, True)
    assert [error and error.partition(":")[0] for error in errors] == [None, place, None]


def test_json_prints_the_same_checks_as_one_at_a_time(save, run, checker, monkeypatch):
    texts = [f"{FIRST} {number}" for number in range(3)] + [SECOND, "Hoax", SECOND]
    monkeypatch.setattr("claimlight.cli.file_results.BATCH", 4)
    monkeypatch.setattr(checker._recent, "_is_on", False)
    _, printed, _ = run(save("a.txt", "\n".join(texts)), "--json")
    for line, text in zip(printed.splitlines(), texts, strict=True):
        batched, alone = json.loads(line), checker.check(text)
        assert (batched["text"], batched["verdict"]) == (text, alone.verdict)
        assert batched["fake_probability"] == pytest.approx(alone.fake_probability, abs=0.005)


def test_other_columns_are_kept_and_cells_open_as_text(save, run, tmp_path):
    day = datetime(2026, 3, 25)
    rows = [["code", "text", "verdict", "day"], ["007", "=1+1 cures flu", "@ours", day]]
    source = save("a.xlsx", rows)
    workbook = load_workbook(source)
    workbook.active["B2"].data_type = "s"
    workbook.save(source)
    for suffix in ("xlsx", "csv", "jsonl"):
        assert run(source, "--out", tmp_path / f"out.{suffix}")[0] == 0

    header, cells = load_workbook(tmp_path / "out.xlsx").active.rows
    assert [cell.value for cell in header[:5]] == [*rows[0], "claimlight_verdict"]
    assert ([cell.value for cell in cells[:4]], cells[1].data_type) == (rows[1], "s")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [*csv.reader(file)][1][:3] == ["007", "'=1+1 cures flu", "'@ours"]
    record = json.loads((tmp_path / "out.jsonl").read_text())
    assert (record["code"], record["check"]["text"]) == ("007", "=1+1 cures flu")


def test_control_characters_survive_a_workbook(save, run, tmp_path):
    text = "Cats\x1b can _x000A_ bark"
    run(save("a.txt", text), "--out", tmp_path / "out.xlsx")
    assert read(tmp_path / "out.xlsx") == [text]


def test_the_report_is_one_file_with_highlights_and_no_markup_of_the_users(save, run, tmp_path):
    source = save("a.csv", "text,<i>from</i>\nGarlic cures COVID <script>,<b>Ann</b>\n")
    run(source, "--out", tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text()
    assert ">Garlic</mark>" in page
    assert "&lt;b&gt;Ann" in page
    assert not any(part in page for part in ("<script", "<i>", "<link", " src="))


@pytest.mark.parametrize(
    ("content", "out", "cause"),
    [
        ("text\n", "out.csv", "no message"),
        (SECOND, "out.pdf", ".html"),
        (SECOND, "a.csv", "overwrite"),
    ],
)
def test_bad_usage_is_one_line_and_writes_nothing(save, run, tmp_path, content, out, cause):
    status, _, error = run(save("a.csv", content), "--out", tmp_path / out)
    assert (status, cause in error, error.count("\n")) == (2, True, 1)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.csv", content)]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".html"])
def test_no_check_is_held_once_its_batch_is_written(save, tmp_path, suffix):
    source = save("a.txt", "".join(f"Message {number}\n" for number in range(10 * BATCH)))
    alive, counts = WeakSet(), []

    def check_all(texts):
        gc.collect()
        counts.append(len(alive))
        checks = [Check(text, "en", "no_claim", "none", 0, (), ()) for text in texts]
        alive.update(checks)
        return checks

    checked, out = check_rows(open_messages(source).rows(), check_all), tmp_path / f"out{suffix}"
    if suffix == ".html":
        write_report(out, "a.txt", checked)
    else:
        write_results(out, ["text"], checked)
    assert (len(counts), max(counts) <= 2 * BATCH) == (10, True)
