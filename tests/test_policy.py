"""The table of verdicts, on scores given by hand."""

import pytest

from claimlight.library.entry import BY_EDITOR, FactCheck
from claimlight.matching.cross_encoders import Stance
from claimlight.matching.finder import Finding
from claimlight.policy import Thresholds, judge_wording, rule

LIMITS = Thresholds(sure=0.8, possible=0.3, side=0.7, vouch=0.8, no_more=0.8)
PASSES, REFUTES, UNCLEAR = (0.98, 0.01), (0.01, 0.98), (0.4, 0.4)


def finding(rating, sides=PASSES, match=0.99, more=0.0, span=(0, 10), claim=None, **fields):
    entry = FactCheck(claim or f"a {rating} claim", rating, **fields)
    return Finding(entry, span, match, Stance(match, *sides, more))


def verdicts(*findings):
    return [ruling.verdict for ruling in rule(findings, LIMITS)]


@pytest.mark.parametrize(
    ("rating", "sides", "more", "verdict", "stance"),
    [
        ("false", PASSES, 0, "fake", "agrees"),
        ("false", PASSES, 1, "fake", "agrees"),
        ("false", REFUTES, 0, "real", "disagrees"),
        ("false", REFUTES, 0.5, "unsure", "disagrees"),
        ("false", UNCLEAR, 0, "unsure", "related"),
        ("true", PASSES, 0, "real", "agrees"),
        ("true", PASSES, 0.5, "unsure", "agrees"),
        ("true", REFUTES, 1, "fake", "disagrees"),
        ("true", UNCLEAR, 0, "unsure", "related"),
        ("mixed", PASSES, 0, "unsure", "agrees"),
        ("unproven", REFUTES, 0, "unsure", "disagrees"),
        ("unrated", PASSES, 0, "unsure", "agrees"),
    ],
)
def test_a_sure_match(rating, sides, more, verdict, stance):
    (ruling,) = rule([finding(rating, sides, more=more)], LIMITS)
    assert (ruling.verdict, ruling.cited[0][1]) == (verdict, stance)


def test_denying_a_myth_is_not_taken_for_denying_a_nearby_truth():
    assert verdicts(finding("false", REFUTES), finding("true", REFUTES, match=0.9)) == ["real"]
    assert verdicts(finding("false", REFUTES, match=0.9), finding("true", REFUTES)) == ["unsure"]


def test_possible_matches_decide_nothing_and_the_likeliest_three_are_offered():
    found = [finding("false", match=score, id=score) for score in (0.4, 0.7, 0.1, 0.5, 0.6)]
    (ruling,) = rule(found, LIMITS)
    assert ruling.verdict is None
    assert [one.entry.id for one, _ in ruling.cited] == [0.7, 0.6, 0.5]
    assert verdicts(found[2]) == []


def test_a_conflict_is_unsure_and_shows_both_sides():
    (ruling,) = rule([*[finding("false")] * 4, finding("true", match=0.9)], LIMITS)
    assert ruling.verdict == "unsure"
    assert {one.entry.rating for one, _ in ruling.cited} == {"true", "false"}


@pytest.mark.parametrize("sides", [PASSES, REFUTES])
@pytest.mark.parametrize("more", [0, 0.4])
@pytest.mark.parametrize("ratings", [("true", "false"), ("false", "true")])
def test_a_claim_rated_both_ways_decides_nothing(sides, more, ratings):
    assert verdicts(*(finding(one, sides, more=more, claim="c") for one in ratings)) == ["unsure"]


def test_misleading_does_not_conflict_with_false_but_does_with_true():
    (ruling,) = rule([finding("mixed"), finding("false", match=0.9)], LIMITS)
    assert (ruling.verdict, ruling.cited[0][0].entry.rating) == ("fake", "false")
    assert verdicts(finding("mixed"), finding("true")) == ["unsure"]


def test_the_editors_latest_answer_stands_alone():
    earlier = finding("false", origin=BY_EDITOR, revised=1, id=2)
    latest = finding("true", match=0.85, origin=BY_EDITOR, revised=2, id=1)
    (ruling,) = rule([finding("false"), earlier, latest], LIMITS)
    assert (ruling.verdict, ruling.cited) == ("real", ((latest, "agrees"),))


def test_an_editors_answer_does_not_cover_another_sentence():
    answer, myth = finding("true", origin=BY_EDITOR), finding("false", span=(11, 20))
    assert verdicts(myth, answer) == ["real", "fake"]


def test_an_answer_on_one_sentence_does_not_outrank_that_on_the_whole_message():
    whole = finding("false", span=(0, 90), origin=BY_EDITOR, revised=1)
    assert verdicts(whole, finding("true", more=1, origin=BY_EDITOR, revised=2)) == ["fake"]


def test_an_answer_that_may_have_been_corrected_vouches_for_nothing():
    assert verdicts(finding("true"), finding("false", match=0.5, origin=BY_EDITOR)) == [None]


def test_a_message_that_may_pass_on_a_myth_is_not_real():
    assert verdicts(finding("true"), finding("false", match=0.5)) == [None]
    assert verdicts(finding("true"), finding("false", REFUTES, match=0.5)) == ["real"]
    assert verdicts(finding("true", origin=BY_EDITOR), finding("false", match=0.5)) == ["real"]


def test_wording_is_fake_or_unsure():
    scores = [(0.9, 0.9), (0.9, 0.5), (0.5, 0.9), (0.0, 0.0)]
    assert [judge_wording(*pair, 0.8) for pair in scores] == ["fake", *["unsure"] * 3]
