"""The real stack: `claimlight serve`, with Rasa and the shipped models."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
import pytest
import requests
from playwright.sync_api import sync_playwright

from claimlight.probe.generators import load_generator


@dataclass
class Stack:
    process: subprocess.Popen
    address: str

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
def stack():
    with running_stack() as shared:
        yield shared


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
def say(stack):
    """Send text, or press a button, in one conversation; returns the bot's only reply."""
    conversation = {}

    def send(text=None, **button):
        answer = stack.post("/api/chat", **conversation, **(button or {"text": text})).json()
        conversation["conversation"] = answer["conversation"]
        (reply,) = answer["replies"]
        return reply

    return send
