"""The probe aimed at whatever decided the verdict."""

import json
import re
from dataclasses import replace

import pytest

from claimlight import Checker, InputError
from claimlight.chat.conversations import Conversations
from claimlight.chat.probe_reply import probe_reply
from claimlight.cli.main import main
from claimlight.library.entry import FactCheck
from claimlight.matching.cross_encoders import TrainedMatcher
from claimlight.parts import Parts
from claimlight.probe.edits import apply
from claimlight.server.services import Services
from claimlight.settings import Settings
from claimlight.web.app import create_app

CLAIM = "Big doses of cinnamon quickly cure sick children"
MESSAGE = f"Hello everyone, I hope that you are happy. {CLAIM}. Tell everyone."


@pytest.fixture
def desk(empty_library):
    empty_library.add([FactCheck(CLAIM, "false", "False")])
    return Checker()


@pytest.fixture
def literal_matcher(monkeypatch):
    """Any rewording breaks it, which few do with the shipped one."""
    match = TrainedMatcher.__call__

    def literally(matcher, message, questions):
        both = zip(questions, match(matcher, message, questions), strict=True)
        return [
            one if asked.claim in message.text else one._replace(score=0) for asked, one in both
        ]

    monkeypatch.setattr(TrainedMatcher, "__call__", literally)


def test_it_rewords_the_matched_claim_and_nothing_around_it(desk):
    probe, start = desk.probe(MESSAGE, target="verdict", seconds=120), MESSAGE.index(CLAIM)
    assert (probe.aimed_at, probe.label, probe.outcome) == ("match", "fake", "held")
    assert probe.paraphrases
    for one in probe.paraphrases:
        assert apply(MESSAGE, one.edits) == one.text != MESSAGE
        assert all(start <= edit.start < start + len(CLAIM) for edit in one.edits)
        assert one.label == one.verdict == desk.check(one.text).verdict
    assert "score" not in probe_reply(probe, "en").text


def test_a_lost_match_is_a_flip(desk, literal_matcher):
    probe = desk.probe(CLAIM, target="verdict")
    assert (probe.outcome, probe.paraphrases[0].basis) == ("flipped", "classifier")
    assert probe_reply(probe, "en").headline == "The verdict changed"


def test_a_verdict_that_was_hardly_tested_has_not_held(checker):
    probe = checker.probe("There are 42 big zebras in the zoo", target="verdict")
    assert (probe.aimed_at, probe.outcome) == ("wording", "inconclusive")
    assert "too few" in probe_reply(probe, "en").advice


def test_a_scam_is_probed_as_one(capsys):
    text = "Urgent! £5000 cash or a luxury holiday await collection, call now"
    assert main(["probe", text, "--target", "verdict", "--json", "--budget", "9"]) == 0
    probe = json.loads(capsys.readouterr().out)
    assert (probe["aimed_at"], 1 <= probe["queries"] <= 9) == ("scam", True)


def test_the_default_victim_is_still_the_classifier(desk):
    probe = desk.probe(CLAIM)
    assert (probe.aimed_at, probe.label in {"fake", "real"}) == (None, True)


@pytest.mark.parametrize(
    "options", [{"target": "match"}, {"target": "verdict", "constrained": False}]
)
def test_a_bad_target_is_refused(checker, options):
    with pytest.raises(InputError):
        checker.probe(CLAIM, **options)


def test_an_editor_adds_a_missed_wording_with_one_press(desk, empty_library, literal_matcher):
    settings = Settings(editor_password="a password")
    client = create_app(Services(Parts()), None, Conversations(), settings).test_client()

    def field(name, page):
        return re.search(rf'name="{name}" value="(.*?)"', page.text)[1]

    def post(path, **form):
        token = field("csrf_token", client.get("/editor/sign-in", follow_redirects=True))
        return client.post(f"/editor/{path}", data=form | {"csrf_token": token})

    post("sign-in", password="a password")
    (entry,) = empty_library.entries()
    missed = field("wording", post(f"library/{entry.id}/missed"))
    assert desk.check(missed).basis != "fact_check"
    assert post(f"library/{entry.id}/wordings", wording=missed).status_code == 303
    assert empty_library.entries() == [replace(entry, wordings=(missed,))]
    assert desk.check(missed).basis == "fact_check"
