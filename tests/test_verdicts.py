"""Verdicts from evidence, with the real search, matcher and stance model."""

import pytest

from claimlight import Checker
from claimlight.library.importing import from_rows
from claimlight.library.store import Library
from claimlight.matching import finder
from claimlight.tables.header import Row

# As an editor would import them: no other wordings, no opposites.
IMPORTED = [
    ("Vinegar cures asthma.", "False", "https://example.com/posts/7"),
    ("Bananas carry flesh-eating bacteria.", "False", ""),
    ("The town bridge is 300 metres long.", "True", ""),
    ("The new tram line opens in June.", "True", "https://one.example"),
    ("The new tram line opens in June.", "False", "https://other.example"),
    ("The council doubled parking fines.", "Misleading", ""),
    ("Brewhouse is giving away free cakes for a year.", "False", ""),
    ("The mayor of Oakby took bribes from a builder and has resigned.", "False", ""),
]


def entries(rows):
    fields = ("claim", "rating", "url")
    return from_rows(
        [Row(row[0] + row[2], dict(zip(fields, row, strict=True))) for row in rows]
    ).entries


@pytest.fixture(scope="module")
def desk_url(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('desk') / 'library.db'}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAIMLIGHT_STARTER_LIBRARY", "0")
        Library(url).add(entries(IMPORTED))
    return url


@pytest.fixture(scope="module")
def desk(desk_url):
    return Checker(library=desk_url)


def evidence(check):
    return [one for claim in check.claims for one in claim.evidence]


@pytest.mark.parametrize(
    ("text", "verdict", "stance"),
    [
        ("Garlic cures COVID", "fake", "agrees"),
        ("Garlic does not cure COVID", "real", "disagrees"),
        ("does garlic cure covid?", "fake", "agrees"),
        ("People say garlic cures COVID. That's a myth.", "real", "disagrees"),
        ("聽說吃大蒜能治好新冠", "fake", "agrees"),
        ("大蒜不能治疗新冠", "real", "disagrees"),
    ],
)
def test_the_starter_library_tells_a_myth_from_its_denial(checker, text, verdict, stance):
    check = checker.check(text)
    assert (check.verdict, check.basis) == (verdict, "fact_check")
    first = evidence(check)[0]
    assert (first.rating, first.stance, first.url[:4]) == ("false", stance, "http")
    assert first.claim.isascii() == text.isascii()
    assert any(segment.weight for segment in check.segments) == (verdict == "fake")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("You can cure your asthma with vinegar", "fake"),
        ("喝醋可以治好哮喘", "fake"),
        ("Vine\u200bgar cu\u200bres asth\u200bma.", "fake"),
        ("Ｖｉｎｅｇａｒ ｃｕｒｅｓ ａｓｔｈｍａ．", "fake"),
        ("VINEGAR CURES ASTHMA.", "fake"),
        ("Vinegar does not cure asthma.", "real"),
        ("The town bridge is 300 metres long.", "real"),
        ("The town bridge is 900 metres long.", "fake"),
        ("The council doubled parking fines.", "unsure"),
    ],
)
def test_imported_fact_checks_decide(desk, text, verdict):
    check = desk.check(text)
    assert (check.verdict, check.basis) == (verdict, "fact_check")
    assert "".join(segment.text for segment in check.segments) == text


@pytest.mark.parametrize(
    "text",
    [
        "Onions cure asthma.",
        "Vinegar is made by fermenting alcohol.",
        "The city tunnel is 900 metres long.",
    ],
)
def test_a_near_miss_is_not_decided_by_a_fact_check(desk, text):
    assert desk.check(text).basis != "fact_check"


@pytest.mark.parametrize(
    "text",
    [
        "Brewhouse is giving away free coffee for a year.",
        "Vinegar does not cure asthma, onions do.",
        "Vinegar does not cure asthma. See https://pills.example/buy",
        "The town bridge is 300 metres long and about to collapse.",
        "The mayor of Oakby has not resigned.",
    ],
)
def test_differing_from_a_false_claim_or_adding_to_a_true_one_makes_nothing_true(desk, text):
    assert desk.check(text).verdict != "real"


@pytest.mark.parametrize(
    ("text", "is_decided"),
    [
        ("Liquorice cures the coronavirus", True),
        ("甘草能治好武漢肺炎", True),
        ("Liquorice cures shingles", False),
        ("甘草能治好白内障", False),
    ],
)
def test_another_name_makes_the_same_claim_and_another_thing_does_not(
    empty_library, text, is_decided
):
    claims = "Liquorice cures COVID-19.", "甘草能治好新冠肺炎。"
    empty_library.add(entries((claim, "False", "") for claim in claims))
    assert (Checker().check(text).basis == "fact_check") == is_decided


def test_only_the_myth_in_a_friendly_message_is_marked(desk):
    myth = "Vinegar cures asthma, by the way."
    check = desk.check(
        f"Hi love, hope the move went well! {myth} The kids send hugs. See you soon."
    )
    assert check.verdict == "fake"
    marked = {segment.text for segment in check.segments if segment.weight >= 0.65}
    assert marked == {"Vinegar", "cures", "asthma"}
    assert all(segment.text in myth for segment in check.segments if segment.weight)


def test_entries_that_conflict_give_unsure_and_show_both(desk):
    check = desk.check("The new tram line opens in June.")
    assert (check.verdict, check.basis) == ("unsure", "fact_check")
    assert {one.rating for one in evidence(check)} == {"true", "false"}


@pytest.mark.parametrize("text", ["https://example.com/posts/42", "Bananas are grown in Ecuador."])
def test_a_weak_match_is_not_shown(desk, text):
    check = desk.check(text)
    assert (evidence(check), check.verdict == "fake") == ([], False)


@pytest.mark.parametrize("text", ["The bakery opens at seven.", "三号线今天十点收班。"])
def test_an_ordinary_statement_is_not_fake(checker, text):
    assert checker.check(text).verdict != "fake"


def test_sentences_left_uncompared_are_counted(desk, monkeypatch):
    monkeypatch.setattr(finder, "MOST_READ", 1)
    assert desk.check("Vinegar cures asthma. The council doubled parking fines.").unverified == 1


def test_changes_to_the_library_are_seen_at_once(desk, desk_url):
    text = "The harbour ferry is free on Mondays."
    assert desk.check(text).basis != "fact_check"
    Library(desk_url).add(entries([(text, "False", "")]))
    check = desk.check(text)
    assert (check.verdict, check.basis) == ("fake", "fact_check")
    Library(desk_url).remove(evidence(check)[0].id)
    assert desk.check(text).basis != "fact_check"
