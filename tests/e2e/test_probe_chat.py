from concurrent.futures import ThreadPoolExecutor

import pytest

from claimlight.languages.phrases import phrases

FIRST = "Cold water after meals causes cancer."
SECOND = "这种疫苗对儿童有害"


def probe_button(reply):
    (button,) = [one for one in reply["buttons"] if one["payload"].startswith("probe:")]
    return button


def test_the_button_probes_its_own_check_each_time(say):
    checked = say(FIRST)
    button = probe_button(checked)
    assert button["title"] == "Test this verdict"
    say(SECOND)
    for _ in range(2):
        reply = say(button=button["payload"])
        assert (reply["type"], reply["probe"]["text"]) == ("probe", FIRST)
    score = reply["paraphrases"][0]["before"]
    assert score == int(checked["check"]["fake_probability"] * 100 + 0.5)
    assert reply["probe"]["paraphrases"][0]["verdict"] in {"fake", "unsure"}
    assert say(button="probe:" + "0" * 16)["text"] == phrases("en")["expired"]


@pytest.mark.parametrize(
    ("typed", "language"),
    [("Test this verdict", "en"), ("please try other words", "en"), ("测试一下这个结论", "zh")],
)
def test_a_typed_request_probes_the_last_check(say, typed, language):
    assert say(typed)["text"] == phrases(language)["nothing_to_probe"]
    say(SECOND)
    reply = say(typed)
    assert (reply["probe"]["text"], reply["language"]) == (SECOND, language)


@pytest.mark.parametrize("claim", ["The PCR test is a hoax", "核酸测试会致癌"])
def test_a_claim_about_tests_is_checked(say, claim):
    assert say(claim)["type"] == "check"


def test_the_route_keeps_to_its_budget_and_loads_no_model_that_is_named(stack):
    text = "Bill Gates admitted that big vaccine doses will kill many children and doctors! " * 3
    probe = stack.post("/api/probe", text=text, budget=5, model="/no/such/model").json()
    assert (probe["outcome"], probe["limit"]) == ("inconclusive", "budget")
    assert probe["queries"] <= 5


@pytest.mark.parametrize("budget", [0, -1, 1.5, "9", True, 10**9])
def test_a_bad_budget_is_refused(stack, budget):
    response = stack.post("/api/probe", text=FIRST, budget=budget)
    assert (response.status_code, "budget" in response.json()["error"]) == (400, True)


def test_a_check_is_answered_while_probes_run(stack, say):
    long = "Doctors say that children need big doses of this medicine. " * 8
    with ThreadPoolExecutor() as pool:
        probes = [pool.submit(stack.post, "/api/probe", text=long, budget=40) for _ in range(2)]
        assert say(FIRST)["type"] == "check"
        assert not all(probe.done() for probe in probes)
    # Either may be the second, which is refused if its turn is long in coming.
    assert 200 in [probe.result().status_code for probe in probes]


@pytest.mark.parametrize(
    "claim",
    [
        "Antibiotics kill viruses",
        "Taking antibiotics gets rid of a virus",
        "The mayor secretly poisoned the reservoir",
    ],
)
def test_every_button_works_on_an_exact_a_near_and_no_match(say, claim):
    payloads = [button["payload"] for button in say(claim)["buttons"]]
    actions = [payload for payload in payloads if not payload.startswith(("choose:", "none:"))]
    why, probe, share, *reports = [say(button=payload) for payload in actions]
    assert why["text"] != phrases("en")["expired"]
    assert (probe["type"], "/shared/" in share["text"]) == ("probe", True)
    assert {report["text"] for report in reports} == {phrases("en")["reported"]}


def test_even_a_verdict_of_no_claim_can_be_tested(say):
    assert say(button=probe_button(say("Happy birthday Mum"))["payload"])["type"] == "probe"
