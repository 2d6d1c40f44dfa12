import pytest

from claimlight.chat.emergency import describes_emergency
from claimlight.text.statements import read_statements
from claimlight.text.terms import plain


def stated(message):
    return [(one.text, one.denied) for one in read_statements(message) if one.text]


@pytest.mark.parametrize(
    "message",
    [
        "URGENT: Vinegar cures asthma! Please share with everyone.",
        "But vinegar cures asthma.",
        "My uncle says that vinegar cures asthma",
        "Is it true that vinegar cures asthma?",
        "#VinegarCuresAsthma https://t.co/a1",
        "ＶＩＮＥＧＡＲ cu\u200bres asthma",
    ],
)
def test_framing_is_not_part_of_the_statement(message):
    assert stated(message) == [("vinegar cures asthma", False)]


@pytest.mark.parametrize(
    "message",
    [
        "It's a myth that vinegar cures asthma.",
        "Myth: vinegar cures asthma",
        "Myth:\nVinegar cures asthma.",
        "People falsely claim vinegar cures asthma",
        "People say vinegar cures asthma, but it doesn't.",
        "Vinegar cures asthma? No, that's false.",
        "The claim that vinegar cures asthma is not true",
        "There is no evidence that vinegar cures asthma.",
    ],
)
def test_a_debunk_denies_the_claim_that_it_quotes(message):
    assert stated(message) == [("vinegar cures asthma", True)]


@pytest.mark.parametrize(
    ("message", "denied"),
    [
        ("聽說喝醋能治哮喘，快轉發！", False),
        ("喝醋能不能治哮喘？", False),
        ("“喝醋能治哮喘”是谣言。", True),
        ("有人说喝醋能治哮喘，这是假的", True),
        ("别信喝醋能治哮喘的说法", True),
    ],
)
def test_chinese_framing(message, denied):
    assert stated(message) == [("喝醋能治哮喘", denied)]


@pytest.mark.parametrize(
    "message",
    [
        "Vinegar cures asthma. That's not a myth.",
        "Vinegar cures asthma. Don't believe the doctors.",
        "Vinegar does not cure asthma, that's a myth",
        "Vinegar cures asthma. Fake news?",
        "Vinegar cures asthma, no?",
        "Vinegar cures asthma. Doctors lie.",
        "Vinegar cures asthma. It has never been debunked.",
        "It is no myth that vinegar cures asthma",
        "I heard vinegar cures asthma but I am not sure",
        "Doctors say smoking causes cancer but my uncle never got it",
        "Drinking bleach is dangerous, don't do it.",
        "WHO is hiding that vinegar cures asthma.",
        "喝醋能治哮喘，对不对？",
        "喝醋能治哮喘，真的假的",
        "吸烟会致癌，千万不要",
        "Climate change is a hoax",
        "全球变暖是假的",
    ],
)
def test_insisting_wondering_or_warning_is_not_denying(message):
    assert not stated(message)[0][1]


@pytest.mark.parametrize(
    ("message", "urgent"),
    [
        ("I have covid and I can't breathe", True),
        ("my dad's lips are turning blue what do I do", True),
        ("chest pain", True),
        ("我媽媽呼吸困難，怎麼辦", True),
        ("Grandma can't breathe and has blue lips", True),
        ("The man next door is unconscious on the stairs", True),
        ("邻居家的小朋友突然抽搐，嘴唇发紫", True),
        ("I have a runny nose", False),
    ],
)
def test_emergency_signs(message, urgent):
    assert describes_emergency(plain(message)) == urgent


def test_a_negative_myth_can_be_denied_too():
    assert stated("Masks do not work. That is false.") == [("masks do not work", True)]
