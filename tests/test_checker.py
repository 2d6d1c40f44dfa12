"""The shipped classifier, through a Checker that consults no library."""

import html
import json
import re
import shutil

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file

from claimlight import Checker, ClaimlightError, InputError
from claimlight.paths import shipped
from claimlight.text.validation import MAX_CHARACTERS
from claimlight.text.words import word_spans

RUMOURS = [
    "A viral video shows Bill Gates admitting that he bribed the Pope "
    "to close all churches in Italy!",
    "紧急通知：今晚有一批有毒大米流入市场，已有多人死亡，请大家赶快转发给家人朋友！",
]


@pytest.fixture(scope="module")
def checker():
    return Checker(library=False)


@pytest.fixture
def model_copy(tmp_path):
    return shutil.copytree(shipped("models") / "classifier", tmp_path / "model")


def marked(check):
    return [segment.text for segment in check.segments if segment.weight]


@pytest.mark.parametrize("rumour", RUMOURS)
def test_a_rumour_is_fake_and_highlighted(checker, rumour):
    check = checker.check(rumour)
    assert (check.verdict, check.basis) == ("fake", "classifier")
    assert max(segment.weight for segment in check.segments) == 1


@pytest.mark.parametrize(
    "chat",
    ["Happy birthday Mum", "running late, order me a coffee", "妈妈生日快乐", "晚上一起吃饭吗"],
)
def test_chat_holds_no_claim(checker, chat):
    check = checker.check(chat)
    assert (check.verdict, check.basis, marked(check)) == ("no_claim", "none", [])


def test_wording_alone_never_gives_real(checker):
    check = checker.check("States reported 41,000 new cases and 780,000 completed tests today.")
    assert check.fake_probability < 0.05
    assert check.verdict == "unsure"


def test_each_language_has_its_own_threshold(model_copy):
    path = model_copy / "classifier.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"fake_above": {"en": 1, "zh": 0.5}}))
    checks = Checker(classifier=model_copy, library=False).check_all(RUMOURS)
    assert [check.verdict for check in checks] == ["unsure", "fake"]


@pytest.mark.parametrize("rumour", RUMOURS)
def test_a_link_and_a_hashtag_change_nothing(checker, rumour):
    tagged = checker.check(rumour + " https://t.co/a1b2 #StaySafe")
    assert tagged.fake_probability == checker.check(rumour).fake_probability


def test_the_end_of_a_long_text_counts(checker):
    filler, myth = "The library opens at nine. " * 150, "Onions in your socks cure flu."
    check = checker.check(filler + myth)
    assert check.fake_probability > 0.5 > checker.check(filler).fake_probability
    assert max(check.segments, key=lambda segment: segment.weight).text in myth
    assert check.claims[-1].start == len(filler)


@pytest.mark.parametrize(
    ("text", "whole_words"),
    [
        ("电磁炉做的饭菜会致癌", ["电磁炉", "致癌"]),
        ("吃𰻞𰻞面能治高血压", ["高血压"]),
        ("Hydroxychloroquine reverses baldness.", ["Hydroxychloroquine", "baldness"]),
        ("CAFÉ crème 🧄 CURES Covid-19!!", ["CAFÉ", "CURES", "Covid-19"]),
        ("听说 5G tower 会传播　病毒", ["5G", "病毒"]),
    ],
)
def test_highlights_are_whole_words_of_the_untouched_text(checker, text, whole_words):
    check = checker.check(text)
    assert "".join(segment.text for segment in check.segments) == text
    assert marked(check)
    assert set(marked(check)) <= {text[start:end] for start, end in word_spans(text)}
    assert all(any(word in segment.text for segment in check.segments) for word in whole_words)


def test_offsets_hold_after_an_unknown_piece(classifier):
    text = "🚨吃𰻞𰻞面能治高血压"
    offsets = classifier.encode(text).offsets
    assert "".join(text[start:end] for start, end in offsets if start >= 7) == "高血压"


def test_harmless_text_around_a_rumour_does_not_make_it_real(checker):
    report = "States reported 41,000 new cases and 780,000 completed tests today"
    check = checker.check(f"{report} {report} garlic water cures the virus overnight {report}")
    assert check.verdict != "real"
    assert max(check.segments, key=lambda segment: segment.weight).text not in report


def test_html_shows_every_character_literally(checker):
    text = "Doses <5 mg are <b>harmless</b> & free"
    without_marks = re.sub(r'<mark data-weight="[\d.]+">|</mark>', "", checker.check(text).html)
    assert without_marks == html.escape(text)


@settings(max_examples=40)
@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=20))
def test_segments_join_to_the_text_between_whole_characters(checker, noise):
    text = f"🚨🚨👩‍⚕️ Salt {noise}water kills every virus{noise}"
    segments = checker.check(text).segments
    characters = [piece for segment in segments for piece in regex.findall(r"\X", segment.text)]
    assert characters == regex.findall(r"\X", text)
    assert all(0 <= segment.weight <= 1 for segment in segments)


@pytest.mark.parametrize(
    ("text", "obstacle", "verdict"),
    [
        ("Hoax", "too_short", "no_claim"),
        ("假", "too_short", "no_claim"),
        ("?", "too_short", "no_claim"),
        ("🚨🚨", "too_short", "no_claim"),
        ("https://example.com/posts/42", "link_only", "no_claim"),
        ("El ajo cura la gripe en dos días.", "other_language", "unsure"),
    ],
)
def test_what_cannot_be_judged_says_why(checker, text, obstacle, verdict):
    check = checker.check(text)
    assert (check.obstacle, check.verdict, check.basis) == (obstacle, verdict, "none")
    assert not marked(check)


@pytest.mark.parametrize("text", ["", " \n", 7, None, "a\0b", "\ud800", "a" * (MAX_CHARACTERS + 1)])
def test_invalid_text_is_refused(checker, text):
    with pytest.raises(InputError, match="text"):
        checker.check(text)


def test_the_vote_works_on_a_saved_and_reloaded_model(model_copy):
    reloaded = Checker(classifier=model_copy, library=False)
    text = "Garlic prevents measles."
    assert marked(reloaded.check(text))
    voted, pooled = reloaded.check(RUMOURS[0], highlight="vote"), reloaded.check(RUMOURS[0])
    assert marked(voted)
    assert voted.segments != pooled.segments
    assert voted.fake_probability == pooled.fake_probability


def test_missing_weights_are_a_clear_error(model_copy):
    weights = load_file(model_copy / "weights.safetensors")
    save_file(dict(sorted(weights.items())[:-1]), model_copy / "partial")
    (model_copy / "partial").replace(model_copy / "weights.safetensors")
    with pytest.raises(ClaimlightError, match="missing or misshapen weights"):
        Checker(classifier=model_copy, library=False).check("Garlic prevents measles.")


def test_a_newer_model_format_is_a_clear_error(model_copy):
    (model_copy / "classifier.json").write_text('{"format_version": 99}')
    with pytest.raises(ClaimlightError, match="upgrade claimlight"):
        Checker(classifier=model_copy, library=False).check("Garlic prevents measles.")
