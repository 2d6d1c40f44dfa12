import io
import json
import os
import socket
import subprocess
import sys

import pytest

from claimlight.cli.main import main

RUMOUR = (
    "A viral video shows Bill Gates admitting that he bribed the Pope "
    "to close all churches in Italy!"
)


def run(*arguments, **environment):
    command = [sys.executable, "-m", "claimlight", *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_json_from_standard_input_is_the_checkers_answer(checker, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(RUMOUR.encode("utf-8-sig"))))
    assert main(["check", "-", "--json"]) == 0
    expected = json.loads(json.dumps(checker.check(RUMOUR).to_dict()))
    assert json.loads(capsys.readouterr().out) == expected


def test_output_is_utf8_in_any_locale(tmp_path):
    sheet = tmp_path / "checks.csv"
    sheet.write_text("claim,rating\n喝盐水能治流感,False\n", encoding="utf-8")
    settings = {
        "CLAIMLIGHT_DATABASE_URL": f"sqlite:///{tmp_path}/library.db",
        "CLAIMLIGHT_STARTER_LIBRARY": "0",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
    }
    run("library", "import", sheet, **settings).check_returncode()
    listed = run("library", "list", "--json", **settings)
    assert json.loads(listed.stdout)["claim"] == "喝盐水能治流感"


def test_the_report_keeps_text_as_text(capsys):
    assert main(["check", f"[bold]\x1b[2J {RUMOUR}"]) == 0
    printed = capsys.readouterr().out
    assert "[bold]" in printed
    assert "\x1b[2J" not in printed
    assert "judgement of wording" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "COMMAND"),
        (["check", " "], "empty"),
        (["check", "a" * 30_001], "30,000"),
        (["check", "bad \udcff byte"], "not valid Unicode"),
        (["check", "some text", "--classifier", "nowhere"], "nowhere"),
        (["serve", "--port", "70000"], "65535"),
        (["train", "classifier", "--epochs", "0"], "above zero"),
    ],
)
def test_bad_usage_is_one_line_and_status_2(capsys, arguments, cause):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_busy_port_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", str(taken.getsockname()[1]))
    assert result.returncode == 1
    assert "in use; choose another with --port" in result.stderr


@pytest.mark.parametrize("arguments", [["check", RUMOUR], ["serve", "--port", "0"]])
def test_no_network_on_first_use_is_a_clear_error(tmp_path, arguments):
    result = run(
        *arguments,
        CLAIMLIGHT_HOME=str(tmp_path),
        HF_HUB_CACHE=str(tmp_path / "hub"),
        HF_HUB_OFFLINE="1",
        UV_CACHE_DIR=str(tmp_path / "uv"),
        UV_OFFLINE="1",
    )
    assert result.returncode == 1
    assert "needs a network connection" in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf8_is_imported(empty_library, tmp_path):
    file = tmp_path / os.fsdecode("核查.csv".encode("gbk"))
    file.write_text("claim,rating\nCats can bark,False\n")
    assert main(["library", "import", str(file)]) == 0
    assert [one.claim for one in empty_library.entries()] == ["Cats can bark"]
