"""Two copies of the stack on one Redis and one PostgreSQL, which the test starts itself."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests
from redis import Redis

from claimlight.library.entry import FactCheck
from claimlight.library.store import Library
from claimlight.server.listeners import free_port

INITDB = shutil.which("initdb") or max(
    Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
)
CLAIM = "The harbour ferry is free on Mondays"
JPEG = b"\xff\xd8"

pytestmark = pytest.mark.skipif(
    not (INITDB and shutil.which("redis-server")), reason="needs PostgreSQL and Redis installed"
)


@pytest.fixture(scope="module")
def postgres_url():
    # PostgreSQL refuses to run as root.
    user, port = "nobody" if os.geteuid() == 0 else None, free_port()
    with tempfile.TemporaryDirectory() as folder:
        shutil.chown(folder, user or os.geteuid())

        def run(program, *options):
            command = [Path(INITDB).with_name(program), "-D", f"{folder}/data", *options]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "desk", "-A", "trust", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "start", "-w", "-o", f"-h 127.0.0.1 -p {port} -k {folder}")
        yield f"postgresql://desk@127.0.0.1:{port}/postgres"
        run("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def redis_server(port):
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    command += ["--requirepass", "p@ss"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("Ready to accept" in line for line in server.stdout)
            yield
        finally:
            server.kill()


def test_two_copies_serve_one_site(start_stack, postgres_url, picture_of, monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_STARTER_LIBRARY", "0")
    port = free_port()
    redis_url = f"redis://:p%40ss@127.0.0.1:{port}/3"
    shared = {"CLAIMLIGHT_REDIS_URL": redis_url, "CLAIMLIGHT_DATABASE_URL": postgres_url}
    shared["CLAIMLIGHT_RATE_LIMIT"] = "1000"
    with redis_server(port), start_stack(**shared) as one, start_stack(**shared) as other:
        conversation = one.post("/api/chat", text="hello").json()["conversation"]

        def say(copy, **message):
            response = copy.post("/api/chat", conversation=conversation, **message)
            assert response.ok, response.text
            return response.json()["replies"][0]

        assert {say(copy, text=CLAIM)["check"]["basis"] for copy in (one, other)} != {"fact_check"}
        Library(postgres_url).add([FactCheck(CLAIM, "false")])
        assert {say(copy, text=CLAIM)["check"]["basis"] for copy in (one, other)} == {"fact_check"}

        why, probe, share, _ = (button["payload"] for button in say(one, text=CLAIM)["buttons"])
        say(other, text="Doctors say that children need sleep")
        assert CLAIM in say(other, button=why)["text"]
        assert CLAIM not in say(one, text="why?")["text"]

        files = {"image": picture_of(CLAIM)}
        sent = requests.post(one.address + "/api/chat", files=files, timeout=120)
        marked = urlsplit(sent.json()["replies"][0]["picture"]["url"]).path
        assert requests.get(other.address + marked, timeout=30).content.startswith(JPEG)

        one.process.kill()
        one.process.wait()
        assert say(other, button=probe)["probe"]["text"] == CLAIM
        assert CLAIM in requests.get(say(other, button=share)["share"]["url"], timeout=30).text

        with Redis.from_url(redis_url) as redis:
            stored = f"claimlight:tracker:{conversation}"
            assert 0 < redis.ttl(stored) <= 2 * 60 * 60
            assert b'"event": "user"' not in redis.get(stored)
            redis.shutdown(nosave=True)
        assert other.health() == 503
        assert other.post("/api/chat", text="hello").status_code == 503
        with redis_server(port):
            other.wait_until_healthy()
