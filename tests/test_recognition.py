"""A message that has been fact-checked whole gets that answer."""

import pytest

from claimlight import Checker
from claimlight.library.entry import BY_EDITOR, FactCheck
from claimlight.text.sentences import on_one_line

CHAIN = (
    "URGENT\nThe reservoir at Millbrook was drained last night\n"
    "Engineers found a crack in the dam. The valley will be flooded on Friday."
)
CHINESE = "城东水库昨晚开始放水\n工程师发现大坝有裂缝\n下游的村子周五会被淹"


@pytest.fixture
def judged(empty_library):
    def verdict_on(message, *entries):
        empty_library.add(entries)
        check = Checker().check(message)
        return check.verdict if check.basis == "fact_check" else None

    return verdict_on


def answer(message, rating):
    return FactCheck(on_one_line(message), rating, rating, origin=BY_EDITOR)


@pytest.mark.parametrize(
    ("message", "rating", "verdict"),
    [
        (CHAIN, "false", "fake"),
        (CHAIN, "true", "real"),
        (CHINESE, "unproven", "unsure"),
        ("See you at the clinic at five", "false", "fake"),
        ("Why did they drain the reservoir?", "false", "fake"),
        ("El ajo cura la gripe en dos días.", "false", "fake"),
    ],
)
def test_an_answered_message_gets_its_answer(judged, message, rating, verdict):
    assert judged(message, answer(message, rating)) == verdict


def test_copies_get_it_too_but_denials_and_parts_do_not(judged):
    assert judged(f"Hi all! {CHAIN} Our bus is late.", answer(CHAIN, "false")) == "fake"
    assert judged(CHAIN.replace("found", "discovered")) == "fake"
    assert judged(f"{CHAIN} That's false.") != "fake"
    assert judged(CHAIN.replace("will be", "will not be")) != "fake"


def test_a_true_message_vouches_for_nothing_added_or_changed(judged):
    assert judged(f"{CHAIN} The mayor stole the repair budget.", answer(CHAIN, "true")) != "real"
    assert judged(CHAIN.replace("Friday", "Monday")) != "real"


def test_imported_fact_checks_may_conflict_but_an_editor_settles_it(judged):
    claim = on_one_line(CHAIN)
    assert judged(CHAIN, FactCheck(claim, "false", "False")) == "fake"
    assert judged(CHAIN, FactCheck(claim, "true", "True")) == "unsure"
    assert judged(CHAIN, FactCheck(claim, "true", "Correct", origin=BY_EDITOR)) == "real"


def test_an_editors_correction_holds_for_other_wordings(judged):
    claim = "The harbour ferry is free on Mondays"
    entries = FactCheck(claim, "false", "False"), answer(claim, "true")
    assert judged("On Mondays the harbour ferry is free of charge", *entries) == "real"


def test_an_accusation_does_not_ride_on_a_true_sentence(checker):
    fact = "Antibiotics do not kill viruses."
    assert checker.check(f"{fact} The mayor stole the repair budget.").verdict == "unsure"
    assert checker.check(f"{fact} See you at five.").verdict == "real"
