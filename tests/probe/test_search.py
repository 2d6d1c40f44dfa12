"""The search and its limits, against victims and generators simple enough to reason about."""

import time
import zlib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from claimlight import InputError
from claimlight.probe.constraints import Unconstrained
from claimlight.probe.edits import Slot
from claimlight.probe.limits import Limits
from claimlight.probe.search import Search
from claimlight.text.words import word_spans

FORTY_WORDS = " ".join(f"word{number}" for number in range(40))


def offering(*candidates):
    return lambda text, top_k: (Slot(*span, candidates[:top_k]) for span in word_spans(text))


def counting(word, each=0.2):
    """Class 1 gains `each` for every time that the word occurs."""

    def victim(texts):
        shares = (min(0.25 + each * text.split().count(word), 1) for text in texts)
        return [[1 - share, share] for share in shares]

    return victim


def attack(text, victim, generator, constraints=None, **limits):
    return Search(text, victim, Limits(**limits)).run(generator, constraints or Unconstrained())


def applied(text, edits):
    for edit in reversed(edits):
        assert text[edit.start : edit.end] == edit.old
        text = text[: edit.start] + edit.new + text[edit.end :]
    return text


def test_only_the_piece_that_matters_is_replaced_and_at_its_own_offset():
    probe = attack("Heated meat is unsafe to eat", counting("eat", 0.5), offering("chew"))
    assert (probe.label, probe.outcome) == ("1", "flipped")
    assert probe.paraphrases[0].text == "Heated meat is unsafe to chew"


def test_edits_add_up_until_the_label_changes():
    probe = attack("a b c d e f g h i j", counting("x"), offering("y", "x"))
    strongest = probe.paraphrases[0]
    assert (strongest.label, strongest.probability) == ("1", 0.65)
    assert [edit.new for edit in strongest.edits] == ["x", "x"]


def test_a_verdict_that_holds_still_shows_what_was_tried():
    probe = attack("a b c", counting("x", 0.01), offering("x"), share=1)
    assert (probe.outcome, probe.limit) == ("held", None)
    assert [one.probability for one in probe.paraphrases] == [0.72, 0.73, 0.74]


@pytest.mark.parametrize(("limit", "value"), [("budget", 5), ("budget", 1), ("share", 0.05)])
def test_a_limit_never_reads_as_a_robust_verdict(limit, value):
    probe = attack(FORTY_WORDS, counting("x", 0.001), offering("x"), **{limit: value})
    assert (probe.outcome, probe.limit) == ("inconclusive", limit)


def test_a_slow_victim_is_stopped_at_the_deadline():
    def sleepy(texts):
        time.sleep(0.2)
        return counting("x", 0.001)(texts)

    probe = attack(FORTY_WORDS, sleepy, offering("x"), seconds=0.1)
    assert (probe.outcome, probe.limit, probe.queries) == ("inconclusive", "deadline", 1)


def test_a_flip_that_changes_the_meaning_is_neither_shown_nor_counted():
    class Refusing(Unconstrained):
        def confirms(self, text, edits):
            return all(edit.new != "x" for edit in edits)

    probe = attack("a b c", counting("x", 0.5), offering("x", "y"), Refusing())
    assert probe.outcome == "held"
    assert {edit.new for one in probe.paraphrases for edit in one.edits} == {"y"}


def test_with_three_classes_a_flip_counts_for_more_than_a_low_score():
    def victim(texts):
        scores = {"low": (0.36, 0.32, 0.32), "flip": (0.45, 0.55, 0)}
        return [dict(zip("abc", scores.get(t, (0.9, 0.1, 0)), strict=True)) for t in texts]

    probe = attack("word", victim, offering("low", "flip"))
    assert (probe.outcome, probe.paraphrases[0].label) == ("flipped", "b")


@example("a b c", ["x"], 40)
@given(
    st.text(min_size=1),
    st.lists(st.text(min_size=1, max_size=3), min_size=1, max_size=4),
    st.integers(1, 40),
)
def test_edits_give_the_paraphrase_within_the_budget_and_no_text_is_scored_twice(
    text, candidates, budget
):
    asked = []

    def victim(texts):
        asked.extend(texts)
        shares = (zlib.crc32(one.encode()) % 60 / 100 for one in texts)
        return [[share, 1 - share] for share in shares]

    probe = attack(text, victim, offering(*candidates), budget=budget)
    assert probe.queries == len(asked) == len(set(asked)) <= budget
    assert all(applied(text, one.edits) == one.text != text for one in probe.paraphrases)
    if (text, candidates, budget) == ("a b c", ["x"], 40):
        assert probe.paraphrases


@pytest.mark.parametrize("victim", [lambda texts: [], lambda texts: [0.5 for _ in texts]])
def test_a_victim_that_gives_no_probabilities_is_a_clear_error(victim):
    with pytest.raises(InputError, match="victim"):
        attack("a b", victim, offering("x"))


@pytest.mark.parametrize(
    "limits", [{"budget": 0}, {"budget": True}, {"budget": "9"}, {"share": 2}, {"top_k": 999}]
)
def test_bad_limits_are_refused(limits):
    with pytest.raises(InputError, match=next(iter(limits))):
        Limits(**limits)
