"""Warning signs and scams, through the shipped models. None of these messages was trained on."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from claimlight.training.recipe import SignsRecipe
from claimlight.training.signs.examples import SignExample
from claimlight.training.signs.train import train
from hypothesis import given, settings
from hypothesis import strategies as st

from claimlight import Checker
from claimlight.chat.button_replies import share_reply
from claimlight.chat.replies import check_reply, reply_language, why_reply
from claimlight.cli.main import main
from claimlight.library.entry import BY_EDITOR, FactCheck
from claimlight.results import Sign
from claimlight.text.words import character_boundaries
from claimlight.web.pages import check_card
from claimlight.wording.tags import TAGS, phrases, unmarked

PRIZE = "Urgent! £5000 cash or a luxury holiday await collection, call now"
STICKERS = "限時免費貼圖！把連結分享給10個好友就能領取 https://stickers.example/free"
PLEA = "The bridge at Fenwick is shut until Friday. Please forward this to everyone you know"


@pytest.fixture(scope="module")
def without_a_library():
    return Checker(library=False)


def phrases_of(check, kind):
    return " ".join(check.text[one.start : one.end] for one in check.signs if one.kind == kind)


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        (PLEA, "forward", "forward this"),
        ("My cousin who works at the ministry says petrol will be rationed", "authority", "cousin"),
        ("Celery seed tea cures every kind of arthritis in three days", "miracle", "cures"),
        ("URGENT WARNING!!! The new bus passes stop working next month", "scare", "WARNING"),
        ("The dam is cracking, and the media won't tell you this", "cover_up", "media"),
        (PRIZE, "prize", "5000"),
        (PRIZE, "request", "call now"),
        ("喝熱水能殺死病毒，請轉發給家人", "forward", "轉發"),
        ("据内部人士透露，下个月油价要翻倍", "authority", "内部人士"),
        ("每天一杯芹菜籽茶，三天根治關節炎", "miracle", "根治"),
        ("水库已经开裂，新闻都不敢报", "cover_up", "不敢"),
    ],
)
def test_a_sign_is_found_named_and_marked(checker, text, kind, words):
    check = checker.check(text)
    assert words in phrases_of(check, kind)
    marked = "".join(segment.text for segment in check.segments if segment.weight)
    assert words.replace(" ", "") in marked
    reply = check_reply(check, reply_language(text))
    (named,) = [one for one in reply.signs if one.kind == kind]
    assert words in " ".join(named.quotes)
    assert all(part in reply.text for part in (named.name, named.why, *named.quotes))
    assert named.name in check_card(check)


def test_a_sign_is_no_verdict_and_the_greeting_beside_it_is_not_marked(checker):
    check = checker.check(f"Hello Uncle. {PLEA}")
    assert (check.verdict, check.scam) == ("unsure", False)
    marked = {one.text for one in check.segments if one.weight}
    assert marked & {"Hello", "Uncle", "forward"} == {"forward"}
    assert "true warnings are urgent too" in check_reply(check, "en").advice


@pytest.mark.parametrize(
    "text",
    [
        "Can you forward me the minutes when you get a moment?",
        "We won 3-1! Call me after training",
        "The timetable is at https://buses.example/route-9",
        "明天把会议记录转发给我一下",
    ],
)
def test_ordinary_words_and_a_link_are_no_sign(checker, text):
    assert checker.check(text).signs == ()


@pytest.mark.parametrize(
    "text",
    [
        PRIZE,
        STICKERS,
        "Free stickers! Pass this link on to ten friends https://stickers.example/free",
        "Your parcel is on hold. Pay the 1.99 redelivery fee today: https://post.example/fee",
        "Sorry, I sent my login code to your phone by mistake. Can you text it back to me?",
        "爸，我手机摔坏了，这是新号。学校急着交八千块培训费，你先转到老师卡上",
    ],
)
def test_a_scam_is_called_one_with_what_not_to_do(without_a_library, text):
    check, language = without_a_library.check(text), reply_language(text)
    assert (check.scam, check.verdict, check.basis) == (True, "fake", "classifier")
    assert [claim.verdict for claim in check.claims] == ["fake"]
    replies = (
        check_reply(check, language),
        why_reply(check, language),
        share_reply(check, language, ""),
    )
    assert all(any(word in one.text for word in ("scam", "诈骗", "詐騙")) for one in replies)
    assert replies[0].advice.startswith(("Don't click", "不要"))


@pytest.mark.parametrize(
    "text",
    [
        "Your parcel will be delivered tomorrow between 9 and 11. Track it: https://post.example/t",
        "402913 is your sign-in code. Never share it with anyone.",
        "Police warn of texts asking for a redelivery fee. Do not click the link or pay.",
        "您的验证码是 402913，五分钟内有效，请勿告诉他人。",
        "警方提醒：接到要求操作ATM解除分期付款的電話，一定是詐騙，請撥165查證。",
    ],
)
def test_a_notice_a_code_and_a_warning_are_no_scam(checker, text):
    check = checker.check(text)
    assert (check.scam, check.verdict != "fake") == (False, True)


@pytest.mark.parametrize(
    ("rating", "verdict", "scam"),
    [("true", "real", False), ("unproven", "unsure", False), ("false", "fake", True)],
)
def test_the_editors_answer_outweighs_the_model(empty_library, rating, verdict, scam):
    empty_library.save(FactCheck(PRIZE, rating, rating, origin=BY_EDITOR))
    check = Checker().check(PRIZE)
    assert (check.verdict, check.basis, check.scam) == (verdict, "fact_check", scam)
    assert ("Don't click" in check_reply(check, "en").advice) == scam


def test_what_a_fact_check_bears_out_is_not_too_good_to_be_true(checker):
    check = checker.check("Garlic cures COVID. Antibiotics do not kill viruses.")
    assert [claim.basis for claim in check.claims] == ["fact_check", "fact_check"]
    assert "Antibiotics" not in phrases_of(check, "miracle")


def test_a_sign_at_the_end_of_a_long_message_is_found(checker):
    check = checker.check("The library opens at nine on weekdays. " * 60 + PLEA)
    assert "forward this" in phrases_of(check, "forward")


@settings(max_examples=15)
@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12))
def test_signs_lie_apart_between_whole_characters(checker, noise):
    text = f"🚨👩‍⚕️ {noise} {PRIZE} {noise}"
    edges = [edge for sign in checker.check(text).signs for edge in (sign.start, sign.end)]
    assert edges == sorted(edges) != []
    assert set(edges) <= character_boundaries(text)


def test_a_phrase_is_not_broken_by_one_weak_word_nor_made_by_one():
    forward = np.array([0.02, 0.5, 0.02, 0.02, 0.9, 0.25, 0.9, 0.02])
    probabilities = np.zeros((len(forward), len(TAGS)))
    probabilities[:, 0], probabilities[:, TAGS.index("forward")] = 1 - forward, forward
    (found,) = phrases([(at, at + 1) for at in range(len(forward))], probabilities)
    assert found.sign == Sign(4, 7, "forward")
    assert list(phrases([], probabilities[:0])) == []


def test_signs_reach_the_terminal_and_a_sheet_and_stay_text(checker, tmp_path, capsys):
    assert main(["check", PRIZE]) == 0
    assert "Offers a prize" in capsys.readouterr().out
    (tmp_path / "in.txt").write_text(PRIZE, encoding="utf-8")
    assert main(["check", "--file", f"{tmp_path}/in.txt", "--out", f"{tmp_path}/out.csv"]) == 0
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["scam"].lower(), "Offers a prize" in row["signs"]) == ("true", True)
    tagged = replace(checker.check(PRIZE), text="<i>" + PRIZE, signs=(Sign(0, 9, "scare"),))
    assert "<i>" not in check_card(tagged)


def test_a_trained_tagger_has_learned_and_can_be_served(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_RUNTIME", "torch")
    kinds = {"[[miracle:miracle cure]] big {}": True, "ministry report big {}": False}
    examples = [
        SignExample(text, "sms_spam", is_scam, signs)
        for marked, is_scam in kinds.items()
        for text, signs in (unmarked(marked.format(number)) for number in range(60))
    ]
    recipe = SignsRecipe(base=str(tiny_bert), epochs=8, learning_rate=0.01, batch_pieces=128)
    train(recipe, examples, examples[::5], tmp_path)
    scam, report = Checker(signs=tmp_path, library=False).check_all(
        ["miracle cure big 77", "ministry report big 77"]
    )
    assert (scam.scam, [sign.kind for sign in scam.signs]) == (True, ["miracle"])
    assert (report.scam, report.signs) == (False, ())
