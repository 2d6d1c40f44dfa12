"""The matcher and the stance model: their data, and training on a tiny, random BERT."""

import json
import random
import shutil
from dataclasses import replace

import pytest
import torch
from claimlight.training.data.examples import letters
from claimlight.training.data.statements import statement_rows
from claimlight.training.matching.corpus import Corpus
from claimlight.training.matching.labels import Label, read_rows
from claimlight.training.matching.names import Names
from claimlight.training.matching.pairs import Pair
from claimlight.training.matching.sources import Post
from claimlight.training.matching.thresholds import Sample, fit_policy, fit_weights
from claimlight.training.matching.train import train
from claimlight.training.matching.written_pairs import WrittenPairs
from claimlight.training.recipe import PairRecipe
from transformers import BertConfig, BertForSequenceClassification

from claimlight import Checker, ClaimlightError, InputError
from claimlight.library.entry import FactCheck
from claimlight.matching.confidence import MatchFeatures
from claimlight.matching.cross_encoders import (
    ClaimQuery,
    Stance,
    TrainedMatcher,
    TrainedStanceReader,
)
from claimlight.matching.finder import Finding
from claimlight.matching.message import Message
from claimlight.paths import shipped

CLAIM = "big report"
PAIRS = [
    Pair(CLAIM, "hello miracle cure", 1, ("passes",), False, ((6, 18),)),
    Pair(CLAIM, "doctors miracle cure", 1, ("refutes",), True, ((8, 20),)),
    Pair(CLAIM, "hello mum", 0),
]


@pytest.fixture
def recipe(tiny_bert, tmp_path):
    folder = shutil.copytree(tiny_bert, tmp_path / "base")
    labels = dict(enumerate(["entailment", "neutral", "contradiction"]))
    config = BertConfig.from_pretrained(folder, initializer_range=0.2)
    config.id2label, config.label2id = labels, {name: id for id, name in labels.items()}
    torch.manual_seed(0)
    BertForSequenceClassification(config).save_pretrained(folder)
    options = {"learning_rate": 0.02, "batch_pieces": 100, "negatives": 0}
    return PairRecipe(base=str(folder), epochs=1, lora_rank=4, **options)


def asked(model):
    return [model(Message(one.message), [ClaimQuery(CLAIM, (0, 5))])[0] for one in PAIRS]


def test_a_trained_matcher_finds_the_claim_and_its_words(recipe, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_RUNTIME", "torch")
    train("matcher", recipe, [PAIRS * 300], tmp_path)
    passing, _, chat = asked(TrainedMatcher(tmp_path))
    assert passing.score > 0.9 > 0.1 > chat.score
    assert passing.pieces == ((6, 13), (14, 18))


def test_a_trained_stance_model_tells_the_sides_apart(recipe, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_RUNTIME", "torch")
    train("stance", recipe, [PAIRS * 300], tmp_path)
    passing, refuting, chat = asked(TrainedStanceReader(tmp_path))
    assert min(passing.about, passing.passes, refuting.refutes, refuting.more) > 0.8
    assert max(chat.about, passing.more) < 0.2


def test_a_base_with_no_trained_head_is_refused(recipe, tiny_bert, tmp_path):
    with pytest.raises(InputError, match="no trained head"):
        train("stance", replace(recipe, base=str(tiny_bert)), [PAIRS], tmp_path)


def test_a_wrong_or_newer_folder_is_a_clear_error(tmp_path):
    with pytest.raises(ClaimlightError, match="holds a stance model"):
        Checker(matcher=shipped("models") / "stance").check("Garlic cures flu")
    (tmp_path / "adapter.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ClaimlightError, match="upgrade claimlight"):
        TrainedStanceReader(tmp_path)


def test_framing_keeps_the_marked_words_in_place():
    real = Pair("The moon is cheese", "Look, a cheese moon", 1, ("passes",), False, ((8, 19),))
    claims = [real.claim] * 3000
    pairs = WrittenPairs().epoch(random.Random(0), claims, [real] * 400)
    framed = [one for one in pairs if "a cheese moon" in one.message]
    assert {one.message[slice(*one.spans[0])] for one in framed} == {"cheese moon"}
    assert {one.sides for one in framed} == {("passes",), ("refutes",), ("unclear",)}


def test_a_name_is_changed_whole_for_its_synonym_or_for_another_things():
    names, rng = Names(), random.Random(1)
    same = {names.renamed("Fluoride stops the flu.", rng) for _ in range(50)}
    other = {names.about_another_thing("Fluoride stops the flu.", rng) for _ in range(50)}
    assert same == {f"Fluoride stops {name}." for name in ("flu", "influenza", "seasonal flu")}
    assert ("Fluoride stops malaria." in other, same & other) == (True, set())
    assert names.about_another_thing("Kids like it.", rng) is None


def test_no_test_statement_is_in_the_written_data():
    tests = {letters(row.text) for split in ("dev", "test") for row in statement_rows(split)}
    written = {letters(row["message"]) for row in read_rows("written")}
    assert tests and written
    assert not tests & written


def test_a_claim_or_a_post_stands_in_one_split_only():
    library = {name: FactCheck(f"claim {name}", "false") for name in "abc"}
    posts = [
        Post("p:0", "first post", "en", "test", ("a",)),
        Post("p:1", "same claim", "en", "dev", ("a",)),
        Post("p:2", "First post!", "en", "train", ("b",)),
        Post("p:3", "labelled as the same claim", "en", "train", ("b",)),
        Post("p:4", "its own", "en", "train", ("c",)),
    ]
    labels = {post.id: {} for post in posts} | {"p:3": {"a": Label("passes")}}
    assert Corpus({"en": library}, posts, labels)._kept_apart() == [posts[0], posts[4]]


def test_thresholds_hold_each_error_to_its_share():
    def sample(kind, language, match, passes, refutes):
        stance = Stance(match, passes, refutes, 0)
        found = [Finding(FactCheck("c", "false"), (0, 1), match, stance)]
        return Sample(kind, language, "", found, set())

    samples = [
        sample("stray", language, (score + 0.5) / scale, 1, 0)
        for language, scale in [("en", 100), ("zh", 200)]
        for score in range(100)
    ]
    samples += [sample(kind, "en", 1, 0.605, 0.3) for kind in ("refuter-en", "truth")]
    samples += [sample("refuter-zh", "zh", 1, 0.01, 0.9)] * 50
    samples += [sample(kind, "en", 1, 0.1, 0.855) for kind in ("spreader", "myth", "overreach")]
    samples += [sample("spreader", "en", 1, 0.555, 0.1)]
    assert fit_policy(samples) == {
        "sure_en": 0.97,
        "possible_en": 0.8,
        "sure_zh": 0.5,
        "possible_zh": 0.4,
        "side": 0.61,
        "vouch": 0.86,
        "no_more": 0.5,
    }


def test_a_match_is_weighed_by_the_opinion_that_tells_right_entries_from_wrong():
    def sample(entry, match, about):
        features, stance = MatchFeatures(match, about, 0, 0), Stance(1, 1, 0, 0)
        finding = Finding(FactCheck("c", "false", publisher=entry), (0, 1), 0, stance)
        return Sample("spreader", "en", "", [replace(finding, features=features)], {"right"})

    cases = [("right", 2), ("wrong", -2)]
    weights = fit_weights([sample(*case, noise) for case in cases for noise in (-3, 3)])
    assert (
        MatchFeatures(2, -3, 0, 0).confidence(weights)
        > 0.9
        > 0.1
        > MatchFeatures(-2, 3, 0, 0).confidence(weights)
    )
