"""Training runs for a few steps on a tiny, randomly initialised BERT."""

import hashlib
import json
import math
import random
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pandas as pd
import pytest
import torch
from claimlight.training import loop
from claimlight.training.checkpoint import options_of, resume
from claimlight.training.classifier.harden import harden
from claimlight.training.classifier.plain import train_plain
from claimlight.training.classifier.train import train
from claimlight.training.convert_weibo21 import convert
from claimlight.training.data.corpus import Corpus
from claimlight.training.data.examples import Example
from claimlight.training.evaluation.classifier import evaluate
from claimlight.training.generator.train import train_generator
from claimlight.training.recipe import GeneratorRecipe, HardeningRecipe, PlainRecipe, Recipe
from safetensors.torch import load_file

from claimlight import Checker, ClaimlightError, InputError
from claimlight.library.datasets import fetch

WORDING = {"fake": "miracle cure", "real": "ministry report", "no_claim": "hello mum"}
PHRASES = [["今天", "明天", "昨天"], ["股票上涨", "股票下跌", "球队赢", "球队输"], ["了"]]


def examples(split, source, numbers):
    return [
        Example(f"{wording} {number}", label, "en", source, split)
        for label, wording in WORDING.items()
        for number in numbers
    ]


CORPUS = Corpus(examples("train", "constraint", range(60)), examples("dev", "written", [60]), [])


@pytest.fixture(scope="module")
def recipe(tiny_bert):
    options = {"learning_rate": 0.02, "batch_pieces": 128, "checkpoint_every": 10}
    return Recipe(str(tiny_bert), frozen_layers=0, **options)


@pytest.fixture(scope="module")
def trained(recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    return folder, train(recipe, CORPUS, folder)


def test_the_saved_model_has_learned(trained):
    folder, _ = trained
    held_out = [e for e in examples("test", "constraint", range(70, 80)) if e.label != "no_claim"]
    measures = {
        m.name: m.percent
        for m in evaluate(Checker(classifier=folder, library=False), held_out, None)
    }
    assert measures["CONSTRAINT stripped: weighted F1"] == 100
    assert measures["CONSTRAINT stripped: pooling highlight peaks on the fake post"] >= 80


def plain(tiny_bert, recipe, start):
    schedule = {"learning_rate": 0.01, "batch_pieces": 64, "checkpoint_every": 10}
    recipe = PlainRecipe(base=str(tiny_bert), frozen_layers=0, epochs=3, **schedule)
    return partial(train_plain, recipe, [(one.text, one.label) for one in CORPUS.train])


def generator(tiny_bert, recipe, start, **options):
    rng = random.Random(0)
    text = start / "text.txt"
    lines = ("".join(rng.choice(words) for words in PHRASES) for _ in range(400))
    text.write_text("\n".join(lines), encoding="utf-8")
    sizes = {"vocabulary_size": 60, "layers": 1, "width": 32, "longest": 16, "batch_pieces": 256}
    schedule = {"learning_rate": 0.05, "max_steps": 80, "checkpoint_every": 10}
    return partial(
        train_generator, GeneratorRecipe(text=(str(text),), **sizes, **schedule, **options)
    )


def pooling(tiny_bert, recipe, start):
    return partial(train, recipe, CORPUS)


def hardening(tiny_bert, recipe, start):
    big = [replace(one, text=f"big {one.text}") for one in CORPUS.train]
    schedule = {"learning_rate": 0.02, "batch_pieces": 128, "checkpoint_every": 10, "max_steps": 30}
    train(replace(recipe, max_steps=1), CORPUS, start)
    recipe = HardeningRecipe(start_from=str(start), probed=2, **schedule)
    return partial(harden, recipe, replace(CORPUS, train=big))


@pytest.mark.parametrize("script", [pooling, plain, generator, hardening])
def test_the_loss_falls_and_a_resumed_run_matches_an_unbroken_one(
    script, tiny_bert, recipe, tmp_path, monkeypatch
):
    run, save = script(tiny_bert, recipe, tmp_path), loop.save_checkpoint
    losses = run(tmp_path / "unbroken")
    assert sum(losses[-5:]) < 0.8 * sum(losses[:5])

    def save_then_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "save_checkpoint", save_then_stop)
        run(tmp_path / "resumed")
    assert run(tmp_path / "resumed") == losses[10:]
    saved = list((tmp_path / "unbroken").glob("*.safetensors"))
    assert len(saved) >= 2, "the checkpoint and the model"
    for path in saved:
        resumed = load_file(tmp_path / "resumed" / path.name)
        torch.testing.assert_close(resumed, load_file(path), rtol=0, atol=0)
    assert not [path for path in tmp_path.rglob("*") if path.suffix in {".pt", ".pkl"}]


def test_a_generator_can_start_from_a_bert_and_is_taken_by_the_probe(tiny_bert, checker, tmp_path):
    generator(tiny_bert, None, tmp_path, start_from=str(tiny_bert))(tmp_path / "out")
    report = json.loads((tmp_path / "out" / "report.json").read_text())
    assert report["held_out_loss"]["after"] < report["held_out_loss"]["before"]
    assert report["piece_lengths_percent"]["1"] < 100
    probe = checker.probe("今天股票上涨了", generator=tmp_path / "out", constrained=False)
    assert probe.pieces < 7
    assert probe.paraphrases


def test_a_checkpoint_of_the_first_format_is_resumed(recipe, tmp_path):
    network = torch.nn.Linear(2, 2)
    optimizer = torch.optim.AdamW(network.parameters())
    options = {name: value for name, value in vars(recipe).items() if name != "start_from"}
    weights = {"bias": torch.ones(2)}
    saved = {"recipe": options, "step": 7, "weights": weights, "optimizer": optimizer.state_dict()}
    torch.save(saved, tmp_path / "checkpoint.pt")
    assert resume(tmp_path, options_of(recipe, 1, []), network, optimizer) == 7
    assert network.bias.tolist() == [1, 1]


def test_a_run_is_not_resumed_with_other_options(recipe, trained):
    with pytest.raises(InputError, match="another seed"):
        train(replace(recipe, seed=1), CORPUS, trained[0])
    with pytest.raises(InputError, match="another set of data"):
        train(recipe, replace(CORPUS, train=CORPUS.train[1:]), trained[0])


def test_chinese_with_spaces_and_english_can_be_trained_on(recipe, tmp_path):
    mixed = Example("听说 5G tower 会传播　病毒", "fake", "zh", "written", "train")
    losses = train(
        replace(recipe, epochs=1), replace(CORPUS, train=[mixed, *CORPUS.train[::9]]), tmp_path
    )
    assert losses
    assert all(map(math.isfinite, losses))


def test_a_test_post_is_removed_from_training_in_any_disguise():
    corpus = Corpus.from_examples(
        [
            Example("GARLIC cures flu!! https://t.co/x", "fake", "en", "one", "train"),
            Example("Ginger cures flu", "fake", "en", "one", "train"),
            Example("Garlic cures #flu", "fake", "en", "other", "test"),
        ]
    )
    assert [example.text for example in corpus.train] == ["Ginger cures flu"]


def test_downloads_are_checked_against_their_checksum(tmp_path, monkeypatch):
    monkeypatch.delenv("CLAIMLIGHT_DATA", raising=False)
    monkeypatch.setenv("CLAIMLIGHT_HOME", str(tmp_path))
    (tmp_path / "rows.csv").write_bytes(b"rows")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        entry = {"path": "en/rows.csv", "url": f"http://127.0.0.1:{server.server_port}/rows.csv"}
        with pytest.raises(ClaimlightError, match="checksum"):
            fetch(entry | {"sha256": "0" * 64})
        fetched = fetch(entry | {"sha256": hashlib.sha256(b"rows").hexdigest()})
        server.shutdown()
    assert fetched.read_bytes() == b"rows"


def test_weibo21_tables_become_json_lines(tmp_path):
    table = pd.DataFrame({"content": ["一条微博"], "label": [1], "category": ["科技"]})
    table.to_pickle(tmp_path / "val.pkl")
    expected = {"text": "一条微博", "label": 1, "category": "科技", "split": "val"}
    assert json.loads(convert([tmp_path / "val.pkl"])) == expected
