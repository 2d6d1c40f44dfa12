"""A message that has been fact-checked whole gets that answer."""

from dataclasses import replace

import pytest

from claimlight import Checker
from claimlight.library.entry import BY_EDITOR, FactCheck
from claimlight.matching.copies import opens_otherwise
from claimlight.matching.message import Message
from claimlight.results import evidence_of
from claimlight.text.sentences import on_one_line

CHAIN = (
    "URGENT\nThe reservoir at Millbrook was drained last night\n"
    "Engineers found a crack in the dam. The valley will be flooded on Friday."
)
CHINESE = "城东水库昨晚开始放水\n工程师发现大坝有裂缝\n下游的村子周五会被淹"


@pytest.fixture
def judged(empty_library):
    def verdict_on(message, *entries, is_unrelated=False):
        empty_library.add(entries)
        check = Checker().check(message)
        assert is_unrelated or evidence_of(check), "no fact-check was even considered"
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
        ("Plandemic", "false", "fake"),
        ("El ajo cura la gripe en dos días.", "false", "fake"),
    ],
)
def test_an_answered_message_gets_its_answer(judged, message, rating, verdict):
    assert judged(message, answer(message, rating)) == verdict


def test_copies_get_it_too_but_denials_do_not(judged):
    assert judged(f"Hi all! {CHAIN} Our bus is late.", answer(CHAIN, "false")) == "fake"
    assert judged(CHAIN.replace("found", "discovered")) == "fake"
    assert judged(f"{CHAIN} That's false.") != "fake"
    assert judged(CHAIN.replace("will be", "will not be")) != "fake"


@pytest.mark.parametrize("message", [CHAIN, CHINESE])
@pytest.mark.parametrize(("rating", "verdict"), [("false", "fake"), ("true", "real")])
def test_a_copy_cut_short_gets_the_answer(judged, message, rating, verdict):
    assert judged(message[: int(0.6 * len(message))], answer(message, rating)) == verdict


def test_the_rumour_cut_from_a_true_debunk_is_not_true(judged):
    rumour = "The reservoir at Millbrook was drained last night"
    assert judged(rumour, answer(f"{rumour}? No, that rumour is false.", "true")) != "real"


def test_the_truth_cut_from_a_false_denial_is_not_fake(judged):
    truth = "vaccines are safe for children"
    assert judged(truth, answer(f"It is a lie that {truth}", "false")) != "fake"


def test_a_bare_link_gets_the_answer_of_the_entry_that_is_about_it(judged):
    entry = answer("Free stickers, today only! https://www.gift.example/Ab3?id=7", "false")
    assert judged("http://gift.example/Ab3/?utm_source=line&id=7", entry) == "fake"
    assert judged("gift.example/Ab3?id=7") == "fake"
    assert judged("Scam, beware https://gift.example/Ab3?id=7", is_unrelated=True) is None
    assert judged("https://gift.example/Ab3?id=8", is_unrelated=True) is None
    assert judged("https://gift.example/ab3?id=7", is_unrelated=True) is None


def test_the_latest_answer_holds_in_other_words(judged):
    claim = "The harbour ferry is free on Mondays"
    first, second = (replace(answer(claim, r), revised=n) for n, r in [(1, "true"), (2, "false")])
    assert judged("You don't pay for the harbour ferry on a Monday", first, second) == "fake"


def test_a_correction_holds_for_the_messages_of_the_earlier_answer(judged):
    link = "https://ferry.example/offer"
    first = replace(answer("The ferry is free", "true"), wordings=(link, CHAIN), revised=1)
    assert judged(link, first, replace(answer("The ferry is free.", "false"), revised=2)) == "fake"
    assert judged(CHAIN) == "fake"


def test_a_shared_link_does_not_hide_the_wording_that_was_copied(judged):
    first, second = (f"{text} https://dam.example/a" for text in (on_one_line(CHAIN), "Read this"))
    entry = replace(answer("The dam has cracked", "true"), wordings=(first, second))
    assert judged(first, entry) == "real"


def test_a_true_message_hides_no_myth_that_is_put_into_it(judged):
    myth = "Sorrel soup cures mumps."
    entries = answer(CHAIN, "true"), FactCheck(myth, "false", "False")
    assert judged(CHAIN.replace("dam.", f"dam. {myth}"), *entries) == "fake"


def test_a_comma_that_reverses_a_truth_makes_no_copy():
    truth = Message("No vaccines cause autism, doctors say")
    assert opens_otherwise(Message("No, vaccines cause autism, doctors say"), truth)
    assert not opens_otherwise(Message("NO VACCINES CAUSE AUTISM，DOCTORS SAY!"), truth)


def test_a_true_message_vouches_for_nothing_added_or_changed(judged):
    assert judged(f"{CHAIN} Text your PIN to 5555.", answer(CHAIN, "true")) != "real"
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
    check = checker.check(f"{fact} The mayor stole the repair budget.")
    assert check.verdict == "unsure"
    marked = [one.text for one in check.segments if one.weight]
    assert marked
    assert not any(word in fact for word in marked)
    assert checker.check(f"{fact} See you at five.").verdict == "real"


@pytest.mark.parametrize(
    ("rated", "rating", "other"),
    [
        (
            "Book your free flu jab at https://a.example",
            "true",
            "Book your free flu jab at https://b.example",
        ),
        ("Look at this video https://a.example", "false", "Look at this video https://b.example"),
    ],
)
def test_the_same_words_with_another_link_are_not_rated(judged, rated, rating, other):
    assert judged(rated, answer(rated, rating))
    assert judged(other, is_unrelated=True) is None


def test_a_sign_before_a_number_is_part_of_the_message():
    amounts = "15", "1.5", "-15", "<15", ">15"
    assert len({Message(f"It is safe at {one} degrees").letters.text for one in amounts}) == 5


def test_an_editors_last_word_stands_among_many_fact_checks(judged, empty_library):
    claim = "Sorrel soup cures mumps."
    empty_library.add(FactCheck(claim, "true", "True", publisher=name) for name in "abcd")
    answers = [("false", "fake"), ("mixed", "unsure"), ("false", "fake")]
    for turn, (rating, verdict) in enumerate(answers, 1):
        empty_library.save(replace(answer(claim, rating), revised=turn))
        assert judged(claim) == verdict


@pytest.mark.parametrize(
    ("message", "claim", "is_opposite"),
    [
        (
            "Does the Kovax jab cause infertility?",
            "The Kovax jab does not cause infertility.",
            True,
        ),
        ("It is a myth that parsnips cure eczema.", "Parsnips cure eczema.", True),
        ("Is the Elmstead tap water poisoned?", "The Elmstead tap water is safe to drink.", True),
        (CHAIN, "There is a crack in the Millbrook dam.", False),
        (CHINESE, "城东水库的大坝有裂缝", False),
    ],
)
def test_a_claim_that_reverses_its_message_is_noticed(parts, message, claim, is_opposite):
    assert parts.pipeline().opposes(message, claim) == is_opposite


def test_small_talk_is_matched_only_to_a_myth_that_it_passes_on(empty_library):
    claims = "Some foods have negative calories.", "Putting butter on a burn helps it heal."
    empty_library.add(FactCheck(claim, "false") for claim in claims)
    chat = "Mm have some soup dont eat anything heavy ok", "i put butter on my burn, that helps"
    assert [len(evidence_of(check)) for check in Checker().check_all(chat)] == [0, 1]
