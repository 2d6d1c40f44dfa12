"""The exported models, beside torch."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from claimlight.training.bench.texts import statements
from claimlight.training.data.statements import unseen_statements
from hypothesis import given, settings
from hypothesis import strategies as st

from claimlight import Checker
from claimlight.inference import quantising
from claimlight.inference.exporting import export_model
from claimlight.inference.hub import MINILM
from claimlight.inference.model import _joined, _windows
from claimlight.inference.networks import StanceScorer
from claimlight.inference.spec import ModelSpec
from claimlight.matching import index
from claimlight.matching.embedder import Embedder
from claimlight.matching.features import FeatureCache
from claimlight.parts import Parts

TEXTS = ["Garlic cures flu", "网传喝热水可以杀死病毒。" * 20, "The ministry reported 42 new cases."]


def test_both_runtimes_give_nearly_the_same_score(monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_RUNTIME", "onnx")
    fast = [check.fake_probability for check in Checker(library=False).check_all(TEXTS)]
    monkeypatch.setenv("CLAIMLIGHT_RUNTIME", "torch")
    exact = Checker(library=False)
    assert fast == pytest.approx([exact.check(t).fake_probability for t in TEXTS], abs=0.03)


def test_a_score_does_not_depend_on_the_texts_beside_it(classifier):
    texts = [*TEXTS, "Garlic cures flu too"]
    together = [reading.fake_probability for reading in classifier.read_all(texts)]
    assert together == pytest.approx([classifier.read(t).fake_probability for t in texts], abs=1e-4)


def test_a_model_that_quantising_ruins_keeps_full_precision(tmp_path, monkeypatch):
    monkeypatch.setattr(quantising, "LARGEST_WEIGHT", 3)
    export_model(ModelSpec("embedder", MINILM), tmp_path)
    assert json.loads((tmp_path / "parity.json").read_text())["precision"] == "fp32"


def test_both_runtimes_reach_the_same_verdicts(monkeypatch):
    texts = [row.text for row in unseen_statements("dev")[::20]]
    verdicts = {}
    # Kept in ONNX Runtime, so that the library is not indexed again in torch.
    embed = Embedder()
    monkeypatch.setattr(Parts, "embedder", lambda _: embed)
    for runtime in ("onnx", "torch"):
        monkeypatch.setenv("CLAIMLIGHT_RUNTIME", runtime)
        verdicts[runtime] = [check.verdict for check in Checker().check_all(texts)]
    assert sum(map(str.__ne__, *verdicts.values())) <= 1
    assert {"fake", "real"} <= set(verdicts["onnx"])


def test_every_processor_multiplies_by_the_same_7_bit_weights():
    network = torch.nn.Sequential(torch.nn.Linear(64, 64)).requires_grad_(False)
    quantising.quantise(network, [(torch.ones(2, 64),)])
    assert network[0].integers.abs().max() == 63


@pytest.mark.parametrize(("exact", "fast", "passes"), [(0.51, 0.49, True), (0.7, 0.45, False)])
def test_parity_lets_only_a_toss_up_tip(exact, fast, passes):
    assert (StanceScorer.parity.error([np.array([exact])], [np.array([fast])]) <= 1) == passes


def test_a_warm_check_imports_no_torch(checker):
    checker.check("Garlic cures flu")
    script = (
        "import sys; from claimlight.cli.main import main;"
        "sys.exit(main(['check', 'Garlic cures flu'])"
        " or bool({'torch', 'transformers'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_shortlist_of_a_large_index_holds_the_nearest_text(monkeypatch):
    embed, texts = Embedder(), [text.lower() for text in statements()]
    searched = index.Index().changed(np.zeros(0, bool), FeatureCache(embed)(texts[40:]))
    queries, no_words = embed(texts[:40]), np.zeros(len(texts) - 40, dtype=np.float32)
    exact = [searched.cosines(query, no_words).argmax() for query in queries]
    monkeypatch.setattr(index, "EXACT_UP_TO", 0)
    monkeypatch.setattr(index, "SHORTLIST", 30)
    shortlisted = [searched.cosines(query, no_words) for query in queries]
    assert len(exact) == 40
    assert [cosines.argmax() for cosines in shortlisted] == exact
    assert (shortlisted[0] > -1).sum() <= 60


@settings(max_examples=200)
@given(st.integers(0, 500), st.integers(3, 120))
def test_windows_score_every_piece_in_its_own_place(length, size):
    windows = _windows(length, size)
    assert all(end - start <= size for start, end in windows)
    places = (np.arange(start, end).repeat(4).reshape(-1, 4) for start, end in windows)
    assert [scores[0] for scores in _joined(windows, places)] == list(range(length))
