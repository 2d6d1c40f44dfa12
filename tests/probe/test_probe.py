"""The probe with the shipped classifier, the real generator and the real constraints."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from claimlight import Edit, Paraphrase
from claimlight.chat.probe_reply import parts_of, probe_reply
from claimlight.cli.main import main
from claimlight.probe.constraints import KeepMeaning
from claimlight.probe.edits import Slot, apply
from claimlight.probe.locks import is_locked_word
from claimlight.probe.substitutes import synonyms
from claimlight.text.words import word_spans

FREE = ["children", "doctors", "big", "导致", "患者"]
LOCKED = [
    *("don’t", "isn't", "never", "two", "1,000", "sugar-free", "the Big Children Trust"),
    *("#big", "@doctors", "https://example.com/big/children", "不会", "三个", "《患者》"),
]
ODD = [
    "Hydroxychloroquine reverses baldness.",
    "Methylchloroisothiazolinone causes electrohypersensitivity.",
    "🚨👩‍⚕️ 听说 5G tower 会导致　患者增加",
]
MARKERS = ["##", "▁", "Ġ", "<", "\ufdd0"]


def edits_of(probe):
    return [edit for paraphrase in probe.paraphrases for edit in paraphrase.edits]


def test_a_probe_starts_from_the_checks_own_score_and_checks_each_paraphrase(checker):
    text = "Cold water after meals causes cancer."
    check, probe = checker.check(text), checker.probe(text)
    assert probe.paraphrases
    for scored in (probe, *probe.paraphrases):
        check = checker.check(scored.text)
        fake = scored.probability if scored.label == "fake" else 1 - scored.probability
        assert fake == pytest.approx(check.fake_probability, abs=1e-4)
        assert (scored.verdict, scored.basis) == (check.verdict, check.basis)


@pytest.mark.parametrize("constrained", [True, False])
def test_a_probe_ends_and_leaks_no_marker(checker, constrained):
    # The constraints may leave nothing to swap in an odd text, so a plain one goes with them.
    texts = [*ODD, "This vaccine is safe for children."]
    probes = [checker.probe(text, constrained=constrained, budget=60) for text in texts]
    assert probes[-1].paraphrases
    for text, probe in zip(texts, probes, strict=True):
        assert 1 <= probe.queries <= 60
        assert probe.paraphrases or (constrained and probe.outcome == "inconclusive")
        for paraphrase in probe.paraphrases:
            assert apply(text, paraphrase.edits) == paraphrase.text != text
            assert not any(marker in paraphrase.text for marker in MARKERS)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("This vaccine is safe for children.", [" safe "]),
        ("这种疫苗对儿童有害", ["有害"]),
        (
            "Masks don’t help children and sugar-free gum isn't safe",
            ["don’t", "sugar-free", "isn't"],
        ),
        ("Doctors in Wuhan say that two big doses never help", ["Wuhan", "two", "never"]),
    ],
)
def test_the_claim_stays_the_same(checker, text, kept):
    paraphrases = checker.probe(text).paraphrases
    assert paraphrases
    assert all(word in one.text for one in paraphrases for word in kept)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("This vaccine is safe for children.", "safe", "dangerous"),
        ("这种疫苗对儿童有害", "有害", "有益"),
    ],
)
def test_entailment_alone_refuses_an_opposite(parts, text, old, new):
    edits = [Edit(text.index(old), text.index(old) + len(old), old, new)]
    assert not KeepMeaning(parts.entailment()).allows(text, edits)
    assert not KeepMeaning(parts.entailment()).confirms(text, edits)


@example(words=["children"])
@given(words=st.lists(st.sampled_from(FREE + LOCKED), min_size=1, max_size=8))
def test_locked_words_never_change_whatever_the_generator_offers(parts, words):
    text = "we hear that " + " ".join(words)
    anything = ("not", "three", "不", *(new for word in FREE for new in synonyms(True)[word]))
    slots = KeepMeaning(parts.entailment()).narrow(
        text, (Slot(*span, anything) for span in word_spans(text))
    )
    changed = apply(text, [slot.edit(text, slot.candidates[0]) for slot in slots])
    assert all(changed.count(part) == text.count(part) for part in LOCKED)
    if words == ["children"]:
        assert changed != text


def test_the_synonyms_hold_no_number_or_negation():
    words = {word for head, others in synonyms(True).items() for word in (head, *others)}
    assert {"children", "患者"} <= words
    assert [word for word in words if is_locked_word(word)] == []


def test_candidates_may_be_longer_or_shorter_than_the_piece(parts):
    text = "专家表示今天已经发现了新的病例"
    slots = list(parts.generator()(text, 12))
    assert max(len(slot.candidates) for slot in slots) == 12
    growth = {len(new) - (slot.end - slot.start) for slot in slots for new in slot.candidates}
    assert {-1, 0, 1} <= growth


@pytest.mark.parametrize("text", ["Hoax", "假", "?"])
def test_one_word_is_too_little_to_rephrase(checker, text):
    probe = checker.probe(text)
    assert (probe.outcome, probe.limit, probe.paraphrases) == ("inconclusive", "too_short", ())
    assert "whole message" in probe_reply(probe, "en").text


def test_with_nothing_to_swap_the_verdict_does_not_read_as_robust(checker):
    probe = checker.probe("There are 42 zebras in the zoo")
    assert (probe.outcome, probe.limit) == ("inconclusive", "no_candidates")
    assert probe_reply(probe, "en").headline == "No rewording found"


def test_a_long_text_is_shortened_between_whole_characters():
    text = "👩‍⚕️" * 300 + " big"
    edit = Edit(len(text) - 3, len(text), "big", "large")
    kept, changed = parts_of(text, Paraphrase(apply(text, [edit]), "fake", 0.9, (edit,)))
    assert (kept, changed) == ({"text": "…" + "👩‍⚕️" * 69 + " "}, {"old": "big", "new": "large"})


def test_any_callable_can_be_the_victim(checker):
    def victim(texts):
        return [{"young": "children" in text, "other": "children" not in text} for text in texts]

    probe = checker.probe("This vaccine is safe for children.", victim=victim)
    assert (probe.label, probe.outcome, probe.verdict) == ("young", "flipped", None)
    assert probe.paraphrases[0].edits[0].old == "children"


def test_word_vectors_can_be_the_generator(checker, tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("3 2\n儿童 1 0\n孩子 0.9 0.1\n汽车 0 1\n", encoding="utf-8")
    probe = checker.probe("这种疫苗对儿童有害", generator=vectors, constrained=False)
    assert [(edit.old, edit.new) for edit in edits_of(probe)] == [("儿童", "孩子")]


def test_the_command_shows_each_edit_and_keeps_text_as_text(capsys):
    assert main(["probe", "[bold]\x1b[2J This vaccine is safe for children."]) == 0
    printed = capsys.readouterr().out
    assert "[-children-]{+" in printed
    assert "[bold]" in printed
    assert "\x1b[2J" not in printed


def test_the_command_attacks_a_hugging_face_classifier(tiny_bert, tmp_path, capsys):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    labels = dict(enumerate(["red", "green", "blue"]))
    AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    model = AutoModelForSequenceClassification.from_pretrained(tiny_bert, id2label=labels)
    model.save_pretrained(tmp_path)
    command = ["probe", "the ministry report is big", "--json", "--budget", "20", "--model"]
    assert main([*command, str(tmp_path)]) == 0
    probe = json.loads(capsys.readouterr().out)
    assert probe["label"] in labels.values()
    assert 1 < probe["queries"] <= 20
    assert main([*command, str(tiny_bert)]) == 2
    assert "no trained classification head" in capsys.readouterr().err
