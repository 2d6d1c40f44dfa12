"""Who counts as one client, what a request costs, and what a jammed server says."""

import re
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest

from claimlight import InputError
from claimlight.chat.conversations import Conversations
from claimlight.parts import Parts
from claimlight.server.admission import WORKING
from claimlight.server.services import Services
from claimlight.settings import Settings
from claimlight.web import api
from claimlight.web.app import create_app

BOT = SimpleNamespace(send=lambda *message: [], answers=lambda conversation: True)


@pytest.fixture
def services(empty_library):
    return Services(Parts())


@pytest.fixture
def site(services):
    def client(**settings):
        return create_app(services, BOT, Conversations(), Settings(**settings)).test_client()

    return client


def chat(client, text="Hello", peer="127.0.0.1", forwarded=""):
    origin = {"environ_base": {"REMOTE_ADDR": peer}, "headers": {"X-Forwarded-For": forwarded}}
    return client.post("/api/chat", json={"text": text}, **origin).status_code


@pytest.mark.parametrize(
    ("trusted", "peer"),
    [
        ("localhost", "127.0.0.1"),
        ("localhost", "::1"),
        ("10.0.0.0/8", "10.1.2.3"),
        ("10.0.0.1, 10.0.0.2", "10.0.0.2"),
        ("127.0.0.1", "::ffff:127.0.0.1"),
        ("*", "192.0.2.1"),
    ],
)
def test_readers_behind_a_trusted_proxy_have_limits_of_their_own(site, trusted, peer):
    client = site(trusted_proxy=trusted, rate_limit=1)
    readers = ["::ffff:192.0.2.7", "::ffff:192.0.2.8", "192.0.2.7:4711", "[2001:db8::1]:80"]
    statuses = [chat(client, peer=peer, forwarded=one) for one in [*readers, "2001:db8::2"]]
    assert statuses == [200, 200, 429, 200, 429]


def test_nobody_else_is_believed(site):
    client = site(trusted_proxy="10.0.0.0/8", rate_limit=1)
    assert [chat(client, forwarded=f"192.0.2.{one}") for one in (1, 2)] == [200, 429]


def test_a_proxy_that_could_never_match_is_refused():
    with pytest.raises(InputError, match="TRUSTED_PROXY needs IP addresses"):
        Settings(trusted_proxy="proxy.example")


@pytest.mark.parametrize("path", ["/editor", "/editor//library"])
def test_no_redirect_leaves_tls(site, path):
    client = site(public_url="https://desk.example", editor_password="a password")
    assert client.get(path).location.startswith(("/editor/", "https://"))


def test_a_long_text_counts_as_many_requests(site):
    client = site(rate_limit=40)
    assert [chat(client, "x" * 30_000), chat(client), chat(client, "x" * 30_000)] == [200, 200, 429]


def test_the_smallest_limit_admits_the_longest_text(site):
    assert chat(site(rate_limit=1), "x" * 30_000) == 200


def test_one_client_may_store_only_so_much(site):
    client = site()
    conversation = client.post("/api/chat", json={"text": "Hello"}).json["conversation"]

    def press(kind):
        body = {"conversation": conversation, "button": f"{kind}:{'0' * 16}"}
        return client.post("/api/chat", json=body).status_code

    assert {press("share") for _ in range(api.STORED_PER_HOUR)} == {200}
    assert [press("share"), press("wrong"), press("why")] == [429, 429, 200]


def test_no_work_is_done_for_a_client_that_has_hung_up(site):
    gone = {"waitress.client_disconnected": lambda: True}
    assert site().post("/api/chat", json={"text": "Hi"}, environ_base=gone).status_code == 503


def test_a_jammed_server_is_unhealthy(site, services, monkeypatch):
    monkeypatch.setattr(api, "HEALTH_PATIENCE", 0.01)
    client = site()
    with ExitStack() as held:
        for reader in range(WORKING):
            held.enter_context(services.admission.turn(str(reader), 5))
        assert client.get("/healthz").status_code == 503
    assert client.get("/healthz").status_code == 200


@pytest.mark.parametrize(
    "text",
    ["ⓞⓕ;" * 10_000, "🇬🇧" * 15_000, " ".join(f"{word:x}." for word in range(5500))],
    ids=["circled letters", "flags", "one-word sentences"],
)
def test_a_check_that_passes_its_deadline_is_ended(site, services, text):
    services.parts.seconds_per_check = 0
    answer = site().post("/api/check", json={"text": text[:30_000]})
    assert (answer.status_code, "took too long" in answer.json["error"]) == (503, True)


@pytest.mark.parametrize(
    "path", ["/shared", "/shared/", "/shared/abc/", "/shared/a/b", "/shared/%00"]
)
def test_a_mistyped_share_link_gets_the_page(site, path):
    answer = site().get(path)
    assert (answer.status_code, answer.mimetype) == (404, "text/html")
    style = re.search(r'stylesheet" href="(.*?)"', answer.text)[1]
    assert urljoin(path, style) == "/styles/page.css"
