"""The real stack: `claimlight serve`, with Rasa and the shipped models."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from threading import Thread
from uuid import uuid4

import psutil
import pytest
import requests
from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import sync_playwright

from claimlight.probe.generators import load_generator


@dataclass
class Stack:
    process: subprocess.Popen
    address: str
    password = "测试 pass"

    def post(self, route, **body):
        return requests.post(self.address + route, json=body, timeout=120)

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def rasa(self):
        (rasa,) = [one for one in self.children() if "run" in one.cmdline()]
        return rasa

    def health(self):
        return requests.get(self.address + "/healthz", timeout=60).status_code

    def wait_until_healthy(self):
        deadline = time.monotonic() + 180
        while self.health() != 200:
            assert time.monotonic() < deadline
            time.sleep(0.5)


@dataclass
class Site:
    folder: Path
    address: str

    def publish(self, html):
        name = f"{uuid4().hex}.html"
        (self.folder / name).write_text(html, encoding="utf-8")
        return f"{self.address}/{name}"


@contextmanager
def running_site(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield Site(folder, f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


@contextmanager
def running_stack(stderr=None, **settings):
    command = [sys.executable, "-m", "claimlight", "serve", "--port", "0"]
    env = os.environ | {"CLAIMLIGHT_RATE_LIMIT": "0"} | settings
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=stderr, text=True, env=env
    ) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, "claimlight serve ended without printing its address"
            yield Stack(process, address[0])
        finally:
            process.terminate()


@pytest.fixture(scope="session", autouse=True)
def prepared_generator():
    """Its first download and export could outlast a request, which would be told to try again."""
    load_generator()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Another origin, which the shared stack allows."""
    with running_site(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture(scope="session")
def other_site(tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture(scope="session")
def stack(site):
    settings = {
        "CLAIMLIGHT_ALLOWED_ORIGINS": site.address,
        "CLAIMLIGHT_EDITOR_PASSWORD": Stack.password,
        "CLAIMLIGHT_SYNC_MINUTES": "0.02",
    }
    with running_stack(**settings) as shared:
        yield shared


@pytest.fixture(scope="session")
def accessibility_faults():
    """The serious and critical findings of axe-core on a page."""

    def find(page):
        violations = Axe().run(page).response["violations"]
        return [
            (one["id"], [node["html"] for node in one["nodes"]])
            for one in violations
            if one["impact"] in ("serious", "critical")
        ]

    return find


@pytest.fixture(scope="session")
def picture_of():
    """A PNG file's bytes, with a line of text."""

    def draw(text):
        picture = Image.new("RGB", (900, 300), "white")
        ImageDraw.Draw(picture).text((40, 120), text, "black", ImageFont.load_default(40))
        picture.save(file := BytesIO(), "PNG")
        return file.getvalue()

    return draw


@pytest.fixture(scope="session")
def start_stack():
    return running_stack


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CLAIMLIGHT_CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, stack):
    """The chat page at phone width. It must load nothing from elsewhere and raise no error."""
    page = browser.new_page(viewport={"width": 360, "height": 740}, locale="en-GB")
    urls, errors = [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(stack.address)
    yield page
    page.close()
    assert [url for url in urls if not url.startswith(stack.address)] == []
    assert errors == []


@pytest.fixture
def own_stack():
    with running_stack() as own:
        yield own


@pytest.fixture
def replies_to(stack):
    """Send text, or press a button, in one conversation."""
    conversation = {}

    def send(text=None, **button):
        answer = stack.post("/api/chat", **conversation, **(button or {"text": text})).json()
        conversation["conversation"] = answer["conversation"]
        return answer["replies"]

    return send


@pytest.fixture
def say(replies_to):
    """The same, where the bot has only one reply."""

    def send(text=None, **button):
        (reply,) = replies_to(text, **button)
        return reply

    return send
