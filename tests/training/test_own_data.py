"""`claimlight train classifier --data`"""

import json
import os
import socket
import subprocess
import sys

import pytest
from claimlight.training.data.own import own_corpus

from claimlight import Checker
from claimlight.cli.main import main
from claimlight.tables.writing import write_table

FAKE = [(f"miracle cure {number}", "fake") for number in range(40)]
REAL = [(f"ministry report {number}", "real") for number in range(40)]
HEADER = ("text", "label")


def table(folder, rows, name="messages.csv"):
    write_table(folder / name, rows)
    return folder / name


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([HEADER, *FAKE], "one class only"),
        ([HEADER, *FAKE, *REAL[:3]], "too few rows"),
        ([HEADER, *FAKE, *[REAL[0]] * 40], "too few rows"),
        ([HEADER], "too few rows"),
        ([HEADER, *FAKE, *REAL, ("garlic", "maybe")], "unknown labels: 'maybe' (row 82)"),
        ([HEADER, *((text, "1") for text, _ in FAKE)], "unknown labels: '1'"),
        ([("text", "topic"), *FAKE, *REAL], "label"),
    ],
)
def test_a_bad_file_is_refused_before_any_training(rows, cause, tmp_path, capsys):
    out = tmp_path / "out"
    assert (
        main(["train", "classifier", "--data", str(table(tmp_path, rows)), "--out", str(out)]) == 2
    )
    assert cause in capsys.readouterr().err
    assert not out.exists()


def test_a_file_as_people_save_it_gives_the_same_corpus(tmp_path):
    clean = own_corpus(table(tmp_path, [HEADER, *FAKE, *REAL]), 1)
    spelled = [(text, {"fake": " FALSE", "real": "属实"}[label]) for text, label in REAL + FAKE]
    excel = table(tmp_path, [("Our desk",), (), ("Message", "Verdict"), *spelled, ()], "desk.xlsx")
    lines = tmp_path / "desk.jsonl"
    lines.write_text("\n".join(json.dumps({"Text": t, "label": label}) for t, label in spelled))
    assert own_corpus(excel, 1) == own_corpus(lines, 1) == clean


def test_no_copy_of_a_message_crosses_the_split(tmp_path):
    copies = [(f"{text.upper()}!! https://t.co/x", label) for text, label in FAKE + REAL]
    disputed = [("garlic helps", "fake"), ("Garlic helps.", "real")]
    corpus = own_corpus(table(tmp_path, [HEADER, *FAKE, *REAL, *copies, *disputed]), 1)
    keys = [one.key for split in vars(corpus).values() for one in split if one.source == "own"]
    assert len(keys) == len(set(keys)) == 80
    assert sorted(one.label for one in corpus.test) == ["fake"] * 6 + ["real"] * 6


def test_two_processes_train_a_model_that_serves_and_has_a_card(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_RUNTIME", "torch")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = (
        f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    )
    train = (
        "-m claimlight train classifier --frozen-layers 0 --learning-rate 0.02 --batch-pieces 64"
    )
    files = [
        "--data",
        table(tmp_path, [HEADER, *FAKE, *REAL]),
        "--base",
        tiny_bert,
        "--out",
        tmp_path,
    ]
    on_cpu = os.environ | {"ACCELERATE_USE_CPU": "true", "OMP_NUM_THREADS": "1"}
    subprocess.run(
        [sys.executable, *launch.split(), *train.split(), *files], env=on_cpu, check=True
    )

    assert b'number of processes\\": 2' in (tmp_path / "checkpoint.safetensors").read_bytes()
    card = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert "| fake | 6 | 0 |\n| real | 0 | 6 |" in card
    assert Checker(classifier=tmp_path, library=False).check("miracle cure 77").verdict == "fake"
