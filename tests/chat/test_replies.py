"""What a reader is told of a check, in each place. The checks are built by hand."""

import csv
import re
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest
from claimlight.actions.answering import AdviseCare, AnswerQuestion, CiteFactCheck
from claimlight.actions.checking import CheckMessage, Choose, Explain
from claimlight.actions.turn import CHECKS_REMEMBERED, Turn

from claimlight.chat.answers import topics
from claimlight.chat.bot import pressed
from claimlight.chat.button_replies import share_reply
from claimlight.chat.replies import answer_reply, check_reply, reply_language, why_reply
from claimlight.cli.check import _report
from claimlight.cli.file_results import write_report, write_results
from claimlight.languages.phrases import phrases
from claimlight.library.entry import BY_EDITOR
from claimlight.results import Check, Claim, Evidence, Segment, Sign
from claimlight.tables.messages import MessageRow
from claimlight.web.pages import check_card

MYTH, FACT = "Garlic cures COVID", "Soap removes the virus"
IS_FALSE = f"This claim is false: “{MYTH}”"
URL = "https://desk.example/1"


def cited(rating, stance, match="sure", claim=None, id=1):
    claim = claim or (FACT if rating == "true" else MYTH)
    return Evidence(claim, rating, stance, "Trials say so.", "Desk", URL, None, "", "", id, match)


def checked(verdict, *evidence, basis="fact_check", text="They talk of garlic.", score=0.5):
    claim = Claim(0, len(text), verdict, basis, score, evidence)
    return Check(text, "en", verdict, basis, score, (Segment(text, 0),), (claim,))


def joined(verdict, *checks):
    return replace(checks[0], verdict=verdict, claims=tuple(one.claims[0] for one in checks))


def possible(**options):
    false, true = cited("false", "related", "possible"), cited("true", "related", "possible", id=2)
    return checked("unsure", false, true, basis="classifier", **options)


PASSED = checked("fake", cited("false", "agrees"))
REJECTED = checked("real", cited("false", "disagrees"))
UNCLEAR = checked("unsure", cited("false", "related"))
CONFIRMED = checked("real", cited("true", "agrees"))
DENIED = checked("fake", cited("true", "disagrees"))
MYTHS = [
    (PASSED, "fake", "don't forward"),
    (REJECTED, "myth", "rightly rejects it."),
    (checked("unsure", cited("false", "disagrees")), "myth", "says more"),
    (UNCLEAR, "myth", "can't tell"),
    (checked("fake", cited("false", "agrees"), cited("mixed", "agrees")), "fake", "passes it on"),
    (checked("unsure", cited("unrated", "agrees"), cited("false", "related")), "myth", "can't"),
    (joined("real", CONFIRMED, REJECTED), "myth", "rightly rejects it."),
    (joined("unsure", REJECTED, checked("unsure", basis="classifier")), "myth", "says more"),
    (joined("fake", REJECTED, PASSED), "fake", "passes it on"),
    (checked("real", cited("false", "disagrees", match=None)), "myth", "rightly rejects it."),
]
OTHERS = [
    (CONFIRMED, "real", "This claim is true"),
    (checked("unsure", cited("true", "agrees")), "unsure", "Only this much"),
    (checked("unsure", cited("true", "related")), "unsure", "A fact-check confirms"),
    (DENIED, "fake", "This message is false"),
    (joined("fake", REJECTED, DENIED), "fake", "This message is false"),
    (checked("unsure", cited("mixed", "agrees")), "unsure", "Disputed"),
    (checked("unsure", cited("unproven", "disagrees")), "unsure", "Disputed"),
    (checked("unsure", cited("true", "agrees"), cited("false", "agrees")), "unsure", "Disputed"),
    (
        checked("unsure", cited("false", "related"), cited("true", "related", claim=MYTH)),
        "unsure",
        "Disputed",
    ),
    (checked("unsure", cited("unrated", "agrees")), "unsure", "This claim was looked into"),
    (possible(), "unsure", "No sure match"),
    (checked("real", cited("false", "related", None), basis="classifier"), "real", "Looks real"),
    (checked("fake", cited("true", "agrees", None), basis="classifier"), "fake", "Looks fake"),
]


def sheet_row(check, folder):
    write_results(folder / "out.csv", [], [(SimpleNamespace(values={}), check)])
    return next(csv.DictReader((folder / "out.csv").read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(("check", "tone", "advice"), MYTHS)
def test_a_false_claim_leads_everywhere_whoever_says_it(check, tone, advice, tmp_path):
    reply = check_reply(check, "en")
    assert (reply.headline, reply.tone) == (IS_FALSE, tone)
    assert advice in reply.advice
    note = share_reply(check, "en", URL).share.correction
    for text in (reply.text, why_reply(check, "en").text, note, _report(check).plain):
        assert text.splitlines()[0] == IS_FALSE
    assert f"<h2>{IS_FALSE}</h2>" in check_card(check)
    assert sheet_row(check, tmp_path)["headline"] == IS_FALSE
    assert check_reply(check, "zh").headline == f"这个说法不实：“{MYTH}”"


@pytest.mark.parametrize(("check", "tone", "opening"), OTHERS)
def test_other_matches_say_what_they_are(check, tone, opening):
    reply = check_reply(check, "en")
    assert (reply.headline[: len(opening)], reply.tone) == (opening, tone)
    for language in ("en", "zh"):
        assert why_reply(check, language).text
        assert share_reply(check, language, URL).share.correction.endswith(URL)


def test_both_languages_have_every_phrase():
    def keys(table):
        return {key: isinstance(value, dict) and keys(value) for key, value in table.items()}

    assert keys(phrases("en")) == keys(phrases("zh"))


def test_a_rejected_myth_among_other_claims_has_no_tick():
    _, myth = check_reply(joined("real", CONFIRMED, REJECTED), "en").claims
    assert (myth.headline, myth.tone) == ("Rejects a false claim", "myth")


def test_a_long_claim_is_quoted_as_text_on_one_line_in_whole_characters():
    family = "👨‍👩‍👧"
    check = checked("fake", cited("false", "agrees", claim="<b>{x}\n\n" + family * 500))
    assert check_reply(check, "en").headline == f"This claim is false: “<b>{{x}} {family * 113}…”"
    assert "<b>{x}" not in check_card(check)


def test_a_possible_match_is_no_verdict_where_there_are_no_buttons(tmp_path):
    card, row = check_card(possible()), sheet_row(possible(), tmp_path)
    assert f"May be related: “{MYTH}”, which is rated false." in card
    assert "one of these" not in card
    assert (row["verdict"], row["fact_check_match"]) == ("unsure", "possible")
    assert MYTH not in share_reply(possible(), "en", URL).text


def report(folder, *checks):
    rows = [(MessageRow("sheet Tips, row 2", {}, fault="it is empty"), one) for one in checks]
    write_report(folder / "out.html", "tips.xlsx", rows)
    return (folder / "out.html").read_text("utf-8").partition("<main>")[2]


def test_a_page_shows_every_claim_and_the_settled_ones_first(tmp_path):
    text = "The <b>ferry</b> sank. Garlic cures it."
    claims = (
        Claim(0, 22, "unsure", "classifier", 0.5),
        replace(PASSED.claims[0], start=23, end=39),
    )
    check = replace(PASSED, text=text, claims=claims)
    for page in (check_card(check), report(tmp_path, check)):
        assert "2 claims in this message" in page
        assert re.findall(r'"ruling">(.+?)<', page) == ["Passes on a false claim", "Unsure"]
        assert page.index("Garlic cures it.") < page.index("The &lt;b&gt;ferry&lt;/b&gt; sank.")


def test_the_report_counts_rows_under_the_headings_of_their_cards(tmp_path):
    page = report(tmp_path, *(case[0] for case in MYTHS + OTHERS), None)
    totals = re.findall(r'<td>(\d+)</td><th scope="row">(.+?)<', page)
    headings = Counter([*re.findall("<h2>(.+?)</h2>", page), "Not checked"])
    assert {name: int(count) for count, name in totals} == headings
    assert (headings["Passes on a false claim"], headings["Rejects a false claim"]) == (3, 3)
    assert "Sheet Tips, row 2" in page


def test_the_report_is_in_english_and_gives_no_advice_to_a_reader(tmp_path):
    scam = replace(checked("fake", basis="classifier"), scam=True, signs=(Sign(0, 4, "request"),))
    chinese = checked("unsure", basis="classifier", text="今晚全市停水三天", score=0.9)
    page = report(tmp_path, PASSED, scam, replace(chinese, language="zh"))
    assert all(words in page for words in (IS_FALSE, "Likely a scam", "leans towards a rumour"))
    assert not re.search(
        r"forward|your bank|you already know|[一-鿿]", page.replace(chinese.text, "")
    )


class Chat:
    """The actions and the gateway's reading of a button, over checks that are given."""

    def __init__(self, *checks):
        self.checks = {check.text: check for check in checks}
        self.turn = Turn("conversation", "", "en", [], "", "secret", "ticket")

    def check(self, text):
        return self.checks[text]

    def replies(self, action, text, topic=""):
        self.turn.text, self.turn.topic = text, topic
        return action(self).replies(self.turn)

    def say(self, text):
        return self.replies(CheckMessage, text)[0]

    def press(self, button):
        message = pressed(button.payload, "")
        assert message["message"] == "/choose"
        return Choose(self).replies(replace(self.turn, **message["metadata"]))[0]


def test_a_choice_is_answered_for_its_own_check():
    chat = Chat(possible(text="first"), replace(PASSED, text="second"))
    asked = chat.say("first")
    false, true, none, *_ = asked.buttons
    assert asked.text.splitlines()[0] == asked.headline == "Is it one of these?"
    assert [false.title, true.title, none.title] == [f"1. {MYTH}", f"2. {FACT}", "None of these"]
    assert f"2. May be related: “{FACT}”, which is rated true." in asked.text
    assert chat.say("second").buttons[0].title == "Why?"

    answer = chat.press(false)
    assert answer.text.splitlines() == [IS_FALSE, answer.advice, "Trials say so.", f"Desk · {URL}"]
    assert (answer.chosen.tone, chat.press(true).chosen.tone) == ("myth", "fact")
    answer = chat.press(none)
    assert "does not make it true" in answer.text
    assert answer.buttons == (asked.buttons[-1],)
    assert answer.buttons[0].title == "Ask an editor"


def test_a_choice_expires_with_its_entry_or_its_check():
    chat = Chat(possible(text="first"))
    false, true, none, *_ = chat.say("first").buttons
    chat.checks["first"] = checked("unsure", cited("true", "related", "possible", id=2))
    assert chat.press(false).text == phrases("en")["expired"]
    assert chat.press(true).chosen.evidence.claim == FACT
    chat.turn.checks = []
    assert {chat.press(true).text, chat.press(none).text} == {phrases("en")["expired"]}


@pytest.mark.parametrize("score", [0.5, 0.9])
def test_wording_that_leans_fake_keeps_its_warning(score):
    chat = Chat(check := possible(score=score))
    asked = chat.say(check.text)
    for text in (asked.advice, chat.press(asked.buttons[2]).text, check_card(check)):
        assert ("reads like a rumour" in text) == (score == 0.9)


@pytest.mark.parametrize(
    ("check", "follows_advice", "joins_an_answer"),
    [
        (possible(score=0.9), False, False),
        (checked("fake", basis="classifier"), False, False),
        (PASSED, True, True),
        (UNCLEAR, True, False),
        (checked("unsure", replace(cited("false", "related"), origin=BY_EDITOR)), True, True),
        (checked("unsure", cited("mixed", "agrees")), True, True),
        (DENIED, True, True),
        (CONFIRMED, False, True),
        (REJECTED, False, True),
    ],
)
def test_which_cards_stand_beside_advice_or_an_answer(check, follows_advice, joins_an_answer):
    chat = Chat(check)
    assert [one.check for one in chat.replies(CiteFactCheck, check.text)] == [
        check
    ] * follows_advice
    answered = [one.type for one in chat.replies(AnswerQuestion, check.text, "pets")]
    assert answered == ["check"] * joins_an_answer + ["answer"]


def test_no_verdict_on_wording_follows_urgent_advice_unless_it_is_asked_for():
    chat = Chat(check := joined("fake", PASSED, checked("unsure", basis="classifier")))
    assert chat.replies(CiteFactCheck, check.text)[0].check.claims == PASSED.claims
    chat = Chat(check := checked("fake", basis="classifier", score=0.9))
    chat.turn.text = check.text
    (advice,) = AdviseCare().replies(chat.turn)
    pressing = replace(chat.turn, **pressed(advice.buttons[0].payload, "")["metadata"])
    assert "90 out of 100" in Explain(chat).replies(pressing)[0].text


def test_a_question_with_no_answer_offers_what_comes_close():
    chat = Chat(check := possible())
    (reply,) = chat.replies(AnswerQuestion, check.text)
    assert reply.text.startswith(phrases("en")["no_answer"])
    assert chat.press(reply.buttons[0]).chosen.headline == IS_FALSE
    assert reply.buttons[-1].title == "Ask an editor"


def test_small_talk_neither_replaces_a_check_nor_uses_up_its_memory():
    chat = Chat(PASSED, checked("no_claim", basis="none", text="Happy birthday"))
    why = chat.say(PASSED.text).buttons[0]
    for _ in range(2 * CHECKS_REMEMBERED):
        titles = [one.title for one in chat.say("Happy birthday").buttons]
        assert titles == ["Why?", "Test this verdict", "This looks wrong"]
    assert chat.replies(Explain, "why?")[0].text.startswith(IS_FALSE)
    pressing = replace(chat.turn, **pressed(why.payload, "")["metadata"])
    assert Explain(chat).replies(pressing)[0].text.startswith(IS_FALSE)


def test_why_is_about_the_last_check_or_answer():
    chat = Chat(PASSED, possible(text="a question"))
    chat.say(PASSED.text)
    (answer,) = chat.replies(AnswerQuestion, "a question", "pets")
    assert chat.replies(Explain, "why?")[0].links == (answer.url,)
    chat.say(PASSED.text)
    assert chat.replies(Explain, "why?")[0].links == (URL,)


@pytest.mark.parametrize("date_is", ["consulted", "published"])
def test_an_answer_says_what_its_date_and_its_sources_language_are(date_is):
    english, chinese = (
        answer_reply(replace(topics()["pets"], date_is=date_is), language).text
        for language in ("en", "zh")
    )
    assert ("consulted" in english) == ("查阅" in chinese) == (date_is == "consulted")
    assert "英文" in chinese


@pytest.mark.parametrize(
    ("text", "so_far", "language"),
    [
        ("請轉發給家人", "zh", "zh-Hant"),
        ("请转发给家人，台湾的皇后", "zh-Hant", "zh"),
        ("你好", "zh-Hant", "zh-Hant"),
        ("你好", "en", "zh"),
        (URL, "zh-Hant", "zh-Hant"),
    ],
)
def test_a_reader_is_answered_in_their_own_script(text, so_far, language):
    assert reply_language(text, so_far) == language


@pytest.mark.parametrize(("origin", "quoted"), [("model-written", "熱水殺菌"), ("", "热水杀菌")])
def test_a_traditional_card_leaves_a_publishers_words_as_they_are(origin, quoted):
    evidence = replace(cited("false", "agrees", claim="热水杀菌"), origin=origin)
    reply = check_reply(checked("fake", evidence), "zh-Hant")
    assert (reply.headline, reply.language) == (f"這個說法不實：「{quoted}」", "zh")


def test_our_own_phrases_take_taiwans_words():
    assert "貼上訊息" in phrases("zh-Hant")["advice"]["link_only"]
