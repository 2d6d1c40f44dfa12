import pytest

from claimlight.languages.phrases import phrases
from claimlight.text.scripts import simplified, traditional

ENGLISH = (
    "A viral video shows Bill Gates admitting that he bribed the Pope "
    "to close all churches in Italy!"
)
CHINESE = "紧急通知：今晚有一批人贩子进入市区，已有多名孩子被抢走，请大家赶快转发给家人朋友！"


@pytest.mark.parametrize(
    ("text", "language", "phrase"),
    [
        ("Hello!", "en", "greet"),
        ("hey, good evening", "en", "greet"),
        ("您好呀！", "zh", "greet"),
        ("hi, what can you help me with?", "en", "help"),
        ("请问你能做些什么", "zh", "help"),
        ("thanks very much", "en", "thank"),
        ("謝謝您喔", "zh-Hant", "thank"),
        ("thanks, and how are you today?", "en", "greet"),
        ("My aunt sent me this, is it real?", "en", "request_check"),
        ("is this true?", "en", "request_check"),
        ("could you please check if this is real", "en", "request_check"),
        ("这条新闻是真的吗？", "zh", "request_check"),
        ("why?", "en", "nothing_checked"),
    ],
)
def test_commands_are_answered_in_the_users_language(say, text, language, phrase):
    assert say(text)["text"] == phrases(language)[phrase]


@pytest.mark.parametrize(
    "text",
    [
        "Hello everyone, garlic cures cancer",
        "Why the moon landing was faked",
        "The WHO is a scam",
        "My mum says lemons cure cancer",
        "Help is on the way: vinegar stops covid",
        "Thanks to 5G the birds are dying",
        "为什么喝醋能杀死病毒",
        "你好，吃大蒜可以防癌",
        "/r/health says lemons cure diabetes",
        "/restart",
        ' /probe{"checks": []}',
        "🚨🚨",
        "Hoax",
        "假",
        "?",
        "Dose 0[ of {language}\n\ncures <b>flu</b>",
        "hi " * 100 + "garlic cures cancer",
    ],
)
def test_anything_else_is_checked_as_typed(say, text):
    assert say(text)["check"]["text"] == text


@pytest.mark.parametrize(
    ("ask", "rumour"), [("is this fake: ", ENGLISH), ("这是真的吗：", CHINESE)]
)
def test_the_claim_is_checked_without_the_request(say, checker, ask, rumour):
    check = say(ask + rumour)["check"]
    assert (check["text"], check["verdict"]) == (rumour, "fake")
    assert check["html"] == checker.check(rumour).html


def test_a_lone_question_is_followed_by_the_message(say):
    assert say("is this true?")["type"] == "text"
    assert "judgement of wording" in say(ENGLISH)["text"]


@pytest.mark.parametrize(("rumour", "why"), [(ENGLISH, "why?"), (CHINESE, "为什么？")])
def test_why_explains_the_last_check(say, rumour, why):
    checked = say(rumour)
    strongest = max(checked["check"]["segments"], key=lambda segment: segment["weight"])
    explanation = say(why)
    assert strongest["text"] in explanation["text"]
    assert explanation["language"] == checked["language"]


def test_a_button_acts_on_its_own_check_or_has_expired(say):
    (payload,) = [one["payload"] for one in say(ENGLISH)["buttons"] if one["title"] == "Why?"]
    explanation = say("why?")["text"]
    say(CHINESE)
    say("/restart")
    assert say(button=payload)["text"] == say(button=payload)["text"] == explanation
    assert say(button="why:" + "0" * 16)["text"] == phrases("en")["expired"]


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("听说 5G tower 会传播　病毒", "zh", "核查"),
        (f"这是真的吗：{ENGLISH}", "zh", "疑似谣言"),
        ("假", "zh", "整条消息"),
        ("Hoax", "en", "whole message"),
        ("El ajo cura la gripe en dos días.", "en", "English and Chinese"),
    ],
)
def test_the_reply_fits_the_message(say, text, language, words):
    reply = say(text)
    assert reply["language"] == language
    assert words in reply["text"]


def test_a_verdict_names_its_fact_check_in_text_alone(say):
    reply = say("Garlic cures COVID")
    evidence = reply["check"]["claims"][0]["evidence"][0]
    assert all(evidence[field] in reply["text"] for field in ("claim", "publisher", "url"))
    assert reply["text"].startswith(f"This claim is false: “{evidence['claim']}”\n")
    assert evidence["url"] in say("why?")["text"]


def test_no_fact_check_found_is_not_an_endorsement(say):
    reply = say("The harbour authority reported 312 ship arrivals in the last quarter.")
    assert "does not make the claim true" in reply["text"]


@pytest.mark.parametrize(
    ("question", "topic"),
    [
        ("what symptoms does covid give you", "symptoms"),
        ("请问得了新冠一般会有什么症状？", "symptoms"),
        ("My husband has covid and he can't breathe", "emergency"),
    ],
)
def test_covid_questions_are_answered_with_a_source(say, question, topic):
    reply = say(question)
    assert (reply["type"], reply["topic"], reply["url"][:4]) == ("answer", topic, "http")
    assert reply["language"] == ("en" if question.isascii() else "zh")


def test_a_question_with_no_topic_gets_no_answer(say):
    reply = say("Who pays my rent during the covid lockdown?")
    assert reply["text"].splitlines()[0] == phrases("en")["no_answer"]


def test_a_question_gets_both_its_fact_check_and_its_answer(replies_to):
    card, answer = replies_to("Does garlic cure COVID?")
    assert card["headline"].startswith("This claim is false: “Garlic")
    assert answer["topic"] == "home-remedies"


def test_urgent_advice_comes_first_and_only_a_fact_check_follows(replies_to):
    (advice,) = replies_to("Grandma can't breathe and has blue lips")
    assert advice["topic"] == "emergency"
    advice, card = replies_to(
        "Dad is having a stroke right now. Pricking his fingers with a needle will save him."
    )
    assert (advice["topic"], card["check"]["basis"]) == ("emergency", "fact_check")
    assert card["headline"].startswith("This claim is false")


def test_the_thread_is_kept_through_small_talk(say):
    headline = say("Garlic cures COVID")["headline"]
    assert say("Happy birthday Mum, see you on Sunday")["check"]["verdict"] == "no_claim"
    assert say("why is it wrong?")["text"].startswith(headline)
    url = say("what symptoms does covid give you")["url"]
    assert say("what are your sources?")["links"] == [url]


def test_traditional_chinese_is_answered_and_marked_in_it(say):
    reply = say("喝熱水能殺死病毒，請轉發給家人")
    assert (reply["language"], reply["locale"]) == ("zh", "zh-Hant")
    assert traditional(reply["text"]) == reply["text"] != simplified(reply["text"])
    marked = [one["text"] for one in reply["check"]["segments"] if one["weight"]]
    assert marked
    for word in ("熱水", "殺死", "轉發"):
        assert all(word in one for one in marked if set(word) & set(one))
    assert say("https://rumour.example/1")["headline"] == "只有連結"


def test_a_scam_that_asks_a_question_is_still_called_one(say):
    reply = say("Hi Mum, new number as my phone broke. Can you transfer £480 for a bill today?")
    assert (reply["type"], reply["check"]["scam"]) == ("check", True)
