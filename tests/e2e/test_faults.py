"""Faults and limits, on a stack of its own that logs to a file and trusts one proxy."""

import json
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from http.client import HTTPConnection
from itertools import count, islice
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from markupsafe import escape
from playwright.sync_api import expect

from claimlight.chat.bot import ANSWER_SECONDS
from claimlight.library.entry import FactCheck
from claimlight.library.store import Library
from claimlight.paths import cache_folder
from claimlight.server.admission import WAITING, WORKING

RATE_LIMIT = 100
PROXY = "127.0.0.2"

clients = (f"192.0.2.{number}" for number in count(1))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("faults")


@pytest.fixture(scope="module")
def stack(start_stack, folder):
    settings = {
        "CLAIMLIGHT_DATABASE_URL": f"sqlite:///{folder / 'library.db'}",
        "CLAIMLIGHT_STARTER_LIBRARY": "0",
        "CLAIMLIGHT_RATE_LIMIT": str(RATE_LIMIT),
        "CLAIMLIGHT_TRUSTED_PROXY": PROXY,
        "CLAIMLIGHT_LOG_LEVEL": "info",
    }
    with (folder / "log").open("w") as log, start_stack(log, **settings) as own:
        yield own


def post_from(stack, source, forwarded_for, route="/api/check", **body):
    address = urlsplit(stack.address).netloc
    with closing(HTTPConnection(address, timeout=120, source_address=(source, 0))) as connection:
        connection.request("POST", route, json.dumps(body), {"X-Forwarded-For": forwarded_for})
        response = connection.getresponse()
        return response.status, response.getheader("Retry-After"), json.load(response)


def test_a_killed_rasa_is_reported_and_restarted_and_the_widget_retries(stack, page):
    stack.rasa().kill()
    page.locator("textarea").fill("Tap water is toxic.")
    page.keyboard.press("Enter")
    expect(page.locator(".error")).to_be_visible()
    expect(page.locator("textarea")).to_have_value("Tap water is toxic.")
    assert stack.health() == 503

    stack.wait_until_healthy()
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".card")).to_contain_text("Tap water is toxic.", timeout=30_000)
    metrics = requests.get(stack.address + "/metrics", timeout=30).text
    assert "claimlight_rasa_restarts_total 1.0" in metrics
    assert 'claimlight_requests_total{route="/api/chat",status="503"} 1.0' in metrics


def test_a_failed_action_is_an_error_and_no_log_holds_the_message(stack, folder):
    with closing(sqlite3.connect(folder / "library.db")) as database:
        database.execute("ALTER TABLE library_state RENAME TO hidden")
        failed = stack.post("/api/chat", text="Zanzibar quinces cure gout")
        database.execute("ALTER TABLE hidden RENAME TO library_state")
    assert (failed.status_code, failed.headers["Retry-After"]) == (503, "5")
    assert stack.post("/api/chat", text="Zanzibar quinces cure gout").status_code == 200

    own, rasas = (folder / "log").read_text(), (cache_folder("rasa") / "run.log").read_text()
    assert "ERROR" in rasas
    assert "Zanzibar" not in own + rasas
    lines = [json.loads(line) for line in own.splitlines() if line.startswith("{")]
    assert any(line.get("error") == "ClaimlightError" for line in lines)
    assert lines[-1].items() >= {"route": "/api/chat", "status": 200}.items()


def test_past_capacity_some_are_refused_and_each_of_the_rest_gets_its_own_answer(stack):
    texts = [f"The shop sold {number} loaves" for number in range(WORKING + WAITING + 5)]
    rasa = stack.rasa()
    with ThreadPoolExecutor(len(texts)) as pool:
        rasa.suspend()
        try:
            sent = [
                pool.submit(post_from, stack, PROXY, next(clients), "/api/chat", text=t)
                for t in texts
            ]
            refused = list(islice(as_completed(sent, timeout=30), 5))
        finally:
            rasa.resume()
    assert {one.result()[:2] for one in refused} == {(503, "5")}
    for text, one in zip(texts, sent, strict=True):
        assert one in refused or one.result()[2]["replies"][0]["check"]["text"] == text


def test_slow_messages_that_are_hung_up_on_starve_nobody(stack):
    address, slow = urlsplit(stack.address).netloc, json.dumps({"text": "ⓞⓕ;" * 9999})
    for client in islice(clients, 8):
        with closing(HTTPConnection(address, source_address=(PROXY, 0))) as connection:
            connection.request("POST", "/api/check", slow, {"X-Forwarded-For": client})
    status, _, answer = post_from(stack, PROXY, next(clients), "/api/chat", text="The sky is up")
    assert (status, answer["replies"][0]["type"], stack.health()) == (200, "check", 200)


def test_a_message_from_rasas_own_channel_is_checked(stack):
    command = stack.rasa().cmdline()
    url = f"http://127.0.0.1:{command[command.index('--port') + 1]}/webhooks/rest/webhook"
    sent = {"sender": "plain", "message": "The shop sold quince jam"}
    (reply,) = requests.post(url, json=sent, timeout=60).json()
    assert reply["custom"]["check"]["text"] == sent["message"]


def test_a_share_is_what_its_card_showed_though_the_library_has_changed(stack, folder, say):
    text = "The council closed the Elmstead ferry because of a cholera outbreak"
    card = say(text)
    Library(f"sqlite:///{folder / 'library.db'}").add([FactCheck(text, "false", "False")])
    (payload,) = [one["payload"] for one in card["buttons"] if one["payload"].startswith("share")]
    page = requests.get(say(button=payload)["share"]["url"], timeout=30).text
    now = say(text)
    assert (card["check"]["verdict"], now["check"]["verdict"]) == ("unsure", "fake")
    newer, shared = page.split(escape(now["advice"]))
    assert (escape(card["advice"]) in newer, escape(card["advice"]) in shared) == (False, True)


def test_behind_the_proxy_each_client_has_its_own_limit_whatever_it_forges(stack):
    client = next(clients)
    answers = [post_from(stack, PROXY, f"198.51.100.{n}, {client}") for n in range(RATE_LIMIT + 1)]
    assert [status for status, _, _ in answers] == [400] * RATE_LIMIT + [429]
    assert 0 < int(answers[-1][1]) <= 60
    assert post_from(stack, PROXY, next(clients))[0] == 400


def test_a_forwarding_header_from_anyone_else_is_ignored(stack):
    answers = [post_from(stack, "127.0.0.3", f"198.51.100.{n}") for n in range(RATE_LIMIT + 1)]
    assert answers[-1][0] == 429


def test_pages_have_a_strict_content_security_policy(stack):
    policy = requests.get(stack.address, timeout=30).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


def test_oversized_requests_are_refused_under_a_cap_on_memory(stack):
    server = psutil.Process(stack.process.pid)
    before = server.memory_info().rss
    deep = json.loads("[" * 200 + "]" * 200)
    for body, status in [
        ({"text": "a" * 15_000_000}, 413),
        ({"text": "a" * 30_001}, 413),
        ({"text": "Garlic cures flu", "extra": deep}, 400),
        ({"text": "Garlic cures flu", "budget": 2001}, 400),
    ] * 5:
        assert post_from(stack, PROXY, next(clients), "/api/probe", **body)[0] == status
    assert server.memory_info().rss - before < 30 * 2**20


def test_rasa_waits_for_an_action_longer_than_the_gateway_waits_for_rasa(stack):
    rasa = stack.rasa()
    script = (
        "from sanic import Sanic; from rasa.core.lock_store import LOCK_LIFETIME;"
        "print(Sanic('rasa').config.RESPONSE_TIMEOUT, LOCK_LIFETIME)"
    )
    printed = subprocess.check_output([rasa.cmdline()[0], "-c", script], env=rasa.environ())
    assert min(map(int, printed.split())) > ANSWER_SECONDS
