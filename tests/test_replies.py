"""What a reader is told of a check, in each place. The checks are built by hand."""

import csv
from dataclasses import replace
from types import SimpleNamespace

import pytest
from claimlight.actions.checking import CheckMessage, Choose
from claimlight.actions.turn import Turn

from claimlight.batch.writing import write_results
from claimlight.chat import responder
from claimlight.chat.answers import Topic
from claimlight.chat.phrases import phrases
from claimlight.chat.replies import check_reply, why_reply
from claimlight.chat.share_reply import share_reply
from claimlight.cli.check import _report
from claimlight.gateway.rasa_messages import pressed
from claimlight.pages.rendering import check_card
from claimlight.results import Check, Claim, Evidence, Segment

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


class Chat:
    """The actions and the gateway's reading of a button, over checks that are given."""

    def __init__(self, *checks):
        self.checks = {check.text: check for check in checks}
        self.turn = Turn("conversation", "", "en", [])

    def check(self, text):
        return self.checks[text]

    def respond(self, text):
        return responder.Response(check=self.check(text))

    def say(self, text):
        self.turn.text = text
        return CheckMessage(self).replies(self.turn)[0]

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


@pytest.fixture
def respond(monkeypatch):
    topic = Topic("any", {}, "", "", "")
    answers = SimpleNamespace(topics={"emergency": topic}, find=lambda question: topic)
    monkeypatch.setattr(responder, "shared_embedder", lambda: None)
    monkeypatch.setattr(responder, "Answers", lambda embed: answers)

    def respond(text, check, asked=None):
        return responder.Responder(Chat(replace(check, text=asked or text))).respond(text)

    return respond


@pytest.mark.parametrize("text", ["Does garlic cure COVID?", "I ate garlic and I can't breathe"])
def test_answers_and_urgent_advice_give_way_to_no_possible_match(respond, text):
    response = respond(text, possible(score=0.9))
    assert (response.topic.name, response.check) == ("any", None)
    assert respond(text, UNCLEAR).check


def test_an_urgent_sign_counts_in_what_looks_like_a_request(respond):
    assert respond("I just got this chest pain: help", possible(), asked="help").topic


def test_a_long_rumour_with_urgent_signs_is_checked_without_a_question(respond):
    response = respond("If you can't breathe, eat garlic. " * 20, possible())
    assert response.topic
    assert check_reply(response.check, "en").headline == "Unsure"
