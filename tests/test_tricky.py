"""Kinds of message that have misled fact-checking bots. No model was trained on these messages,
though some were on frames like theirs."""

import pytest

from claimlight import Checker
from claimlight.library.entry import FactCheck
from claimlight.library.store import Library
from claimlight.results import evidence_of

IMPORTED = [
    "Vinegar cures asthma.",
    "Starbrew is giving away free cakes for a year to all who join.",
    "Russia released 500 lions to keep people indoors.",
    "Will Smith died of the vaccine.",
    "People who lie down after a jab get blood clots.",
    "暑假将延长到十月",
    "住别墅容易得风湿",
]
MYTHS = "1. Garlic cures COVID\n2. Vaccines cause autism\n3. 5G spreads the coronavirus"
DINNER, WRAPPED = (
    "What time is dinner?\nAbout seven, see you then",
    "Eating raw garlic\ncures COVID in\na day",
)
GREETING = (
    "Hello Uncle Ben, hope all is well with you, masks cause oxygen deficiency, "
    "give my love to Auntie"
)
MISREAD = pytest.mark.xfail(strict=True, reason="the shipped models misread it")


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('tricky') / 'library.db'}"
    Library(url).add(FactCheck(claim, "false", "False") for claim in IMPORTED)
    return Checker(library=url).check


def marked(check):
    return " ".join(segment.text for segment in check.segments if segment.weight)


@pytest.mark.parametrize(
    ("text", "myth", "rest"),
    [
        (
            "Drinking bleach cures COVID. They say it's fake news. Please share",
            "bleach news share",
            "",
        ),
        ("Lemons cure cancer. Doctors will say it's not true.", "Lemons cancer Doctors", ""),
        (GREETING, "masks oxygen", "Hello Uncle Ben hope"),
        pytest.param(GREETING, "masks oxygen", "love Auntie", marks=MISREAD),
        ("家人们晚上好，板蓝根可以预防新冠，快去买，晚安", "板蓝根 预防", "家人 晚上 晚安"),
        ("Microwaves are everywhere now. They make your food radioactive.", "radioactive", ""),
    ],
)
def test_a_myth_is_fake_and_marked_whatever_stands_around_it(check, text, myth, rest):
    """The words of a warning sign are marked with it."""
    checked = check(text)
    assert (checked.verdict, checked.basis) == ("fake", "fact_check")
    assert [word for word in f"{myth} {rest}".split() if word in marked(checked)] == myth.split()


@pytest.mark.parametrize(
    "text",
    ["Free coffee for a year, join here", "Italy released 500 lions to keep people indoors."],
)
def test_a_different_false_message_is_not_true(check, text):
    assert check(text).verdict != "real"


@pytest.mark.parametrize(
    "text",
    [
        "A message going around says that hot water kills the coronavirus. "
        "The WHO says this is not true.",
        "Claim: Garlic cures COVID\nVerdict: False",
        "网传吃大蒜可以预防新冠肺炎，经核实，该消息为谣言。",
        "Vinegar cures asthma. Snopes debunked this.",
        f"Myths you should NOT believe:\n{MYTHS}",
        "Debunked: vaccines do not cause autism.",
        "辟谣：吃大蒜不能预防新冠肺炎。",
        "Oh sure, vaccines cause autism, and the earth is flat 🙄",
    ],
)
def test_a_debunk_or_a_joke_is_not_fake_and_shows_the_fact_check(check, text):
    checked = check(text)
    assert checked.verdict != "fake"
    assert "sure" in {one.match for one in evidence_of(checked)}


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Smoking causes lung cancer", "real"),
        ("Garlic cures COVID", "fake"),
        ("吃大蒜能治好新冠", "fake"),
        (DINNER, "no_claim"),
        (WRAPPED, "fake"),
    ],
)
def test_a_plain_message(check, text, verdict):
    assert check(text).verdict == verdict


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("[14/10/2021, 3:34:09 PM] Auntie: {}", "Smoking causes lung cancer"),
        ("14/10/2021, 15:34 - Auntie: {}", "Garlic cures COVID"),
        ("阿姨 2021/10/14 15:34:09\n{}", "吃大蒜能治好新冠"),
        ("15:34\tAuntie\t{}", DINNER),
        ("[1/2/21, 18:00] Mum: {}", DINNER),
        ("> {}", WRAPPED),
    ],
)
def test_stamps_names_and_quote_marks_change_nothing(check, pasted, plain):
    stamped, bare = check("\n".join(map(pasted.format, plain.split("\n")))), check(plain)
    assert stamped.verdict == bare.verdict
    assert (marked(stamped), evidence_of(stamped)) == (marked(bare), evidence_of(bare))
    assert stamped.fake_probability == bare.fake_probability


@pytest.mark.parametrize(
    "text",
    [
        "garlik cures covid",
        "V@ccines cause aut1sm",
        "V\u0430ccines c\u0430use \u0430utism",
        "the jab gives kids autism",
        "听说打 vaccine 会导致 autism",
        "Will Smith died from the vaccine.",
        "If you lie down after your jab you get blood clots",
        "今年暑假要延长到十月了",
        "住在别墅里的人容易得风湿病",
    ],
)
def test_a_disguise_or_a_word_like_a_negation_hides_no_myth(check, text):
    checked = check(text)
    assert (checked.verdict, checked.basis) == ("fake", "fact_check")
