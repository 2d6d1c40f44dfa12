"""The evaluations that reproduce published methods, at a tiny size."""

from dataclasses import replace

import numpy as np
import pytest
from claimlight.training.evaluation.attack import Experiment
from claimlight.training.evaluation.attack_report import plot_success, table_of
from claimlight.training.evaluation.attack_sets import AttackSet
from claimlight.training.evaluation.attributions import Attributions
from claimlight.training.evaluation.journal import journalled
from claimlight.training.recipe import PlainRecipe

from claimlight.paths import shipped
from claimlight.wording.ngrams import ngram_buckets, ngram_contributions, ngram_logit, ngram_weight


def test_a_killed_journal_goes_on_after_its_last_whole_line(tmp_path):
    path = tmp_path / "results.jsonl"
    path.write_text('{"square": 1}\n{"square": 4}\n{"squ')
    done = []
    records = journalled(path, [1, 2, 3], lambda n: done.append(n) or {"square": n * n})
    assert (done, [record["square"] for record in records]) == ([3], [1, 4, 9])
    assert path.read_text().count("\n") == 3


def test_the_attack_table_counts_flips_and_resumes(tiny_bert, tmp_path):
    rows = [(f"{day}天{news}了", news) for day in "今明昨" for news in ("股票", "球队")]
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("2 2\n股票 1 0\n球队 0.9 0.1\n", encoding="utf-8")
    recipe = PlainRecipe(base=str(tiny_bert), frozen_layers=0, learning_rate=0.01, batch_pieces=64)

    def cells():
        experiment = Experiment(AttackSet(rows * 40, rows), recipe, 4, tmp_path / "thucnews")
        return list(experiment.cells({"piece": str(vectors)}, [1]))

    first = cells()
    assert [(one.top_k, one.before, one.under_attack) for one in first] == [
        (12, 100, 0),
        (1, 100, 0),
    ]
    assert cells() == first
    assert table_of(first).row_count == 1
    plot_success(first, tmp_path / "success.png")
    assert (tmp_path / "success.png").read_bytes().startswith(b"\x89PNG")


def test_the_shares_of_the_cues_add_up_to_their_logit():
    weights = np.random.default_rng(0).normal(size=2**20).astype(np.float32)
    slots = ngram_buckets(np.array([5, 9, 5, 9, 7]))
    assert ngram_contributions(slots, weights).sum() == pytest.approx(
        ngram_logit(slots, weights), abs=1e-5
    )


def test_integrated_gradients_explain_the_score_that_is_served():
    attributions = Attributions(shipped("models") / "classifier", steps=32)
    classifier = attributions.classifier
    pieces = classifier.encode("Bill Gates admitted that the vaccine will kill people")
    masks = replace(pieces, ids=np.full_like(pieces.ids, classifier.model.vocabulary.mask))
    text, empty = classifier.read_pieces([pieces, masks])
    logit = np.log(text.fake_probability / (1 - text.fake_probability))
    baseline = empty._pooled()
    expected = logit - (1 - ngram_weight(len(pieces))) * baseline
    assert attributions.integrated_gradients(pieces).sum() == pytest.approx(expected, abs=0.3)
    assert 0 < attributions.rollout(pieces).sum() <= 1
