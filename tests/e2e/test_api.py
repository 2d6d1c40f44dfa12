import psutil
import pytest
import requests

from claimlight.text.validation import MAX_CHARACTERS


def test_check_answers_with_every_field(stack):
    check = stack.post("/api/check", text="Vinegar cures asthma overnight.").json()
    fields = {"text", "language", "verdict", "basis", "fake_probability", "segments", "html"}
    assert check.keys() >= fields
    assert check["claims"][0].keys() >= {"start", "end", "verdict", "basis", "evidence"}


@pytest.mark.parametrize("route", ["/api/check", "/api/chat", "/api/probe"])
@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{}", 400, "missing"),
        (b'{"text": ""}', 400, "empty"),
        (b'{"text": 7}', 400, "string"),
        (b'{"text": ["a"]}', 400, "string"),
        (rb'{"text": "a \ud800"}', 400, "surrogate"),
        (rb'{"text": "a \u0000"}', 400, "NUL"),
        (rb'{"text": "", "\ud800": 1}', 400, " "),
        (b'["text"]', 400, "object"),
        (b"\xff\xfe\xfd", 400, "JSON"),
        pytest.param(b"[" * 100_000, 400, "JSON", id="deep"),
        pytest.param(b'{"text": "%s"}' % (b"a" * (MAX_CHARACTERS + 1)), 413, "30,000", id="long"),
        pytest.param(b'{"text": "%s"}' % (b"a" * 2_000_000), 413, "30,000", id="huge"),
    ],
)
def test_bad_input_names_its_cause(stack, route, body, status, cause):
    response = requests.post(stack.address + route, data=body, timeout=30)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_text_at_the_limit_goes_through_the_chat_whole(say):
    text = ("The shop opens at nine. 🙂 " * MAX_CHARACTERS)[:MAX_CHARACTERS]
    assert say(text)["check"]["text"] == text


def test_only_issued_conversations_and_buttons_are_taken(stack):
    conversation = stack.post("/api/chat", text="hello").json()["conversation"]
    assert stack.post("/api/chat", conversation="made-up", text="why?").status_code == 404
    assert stack.post("/api/chat", conversation=7, text="why?").status_code == 400
    assert stack.post("/api/chat", conversation=conversation, button="/restart").status_code == 400


def test_health_and_unknown_routes(stack):
    assert requests.get(stack.address + "/healthz", timeout=30).status_code == 200
    missing = requests.get(stack.address + "/nothing", timeout=30)
    assert (missing.status_code, list(missing.json())) == (404, ["error"])


def test_everything_listens_on_loopback(stack):
    processes = [psutil.Process(stack.process.pid), *stack.children()]
    connections = [one for process in processes for one in process.net_connections()]
    assert [one.laddr.ip for one in connections if one.status == "LISTEN"] == ["127.0.0.1"] * 3
