"""The benchmarks that start the real stack, on loopback."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import psutil
import requests
from tqdm import tqdm, trange

from claimlight.errors import ClaimlightError

from .models import CLAIMS, library_of
from .texts import statements
from .timing import Comparison, Timing

LATE_TURN = 200
CHATS = 50
SECONDS_BETWEEN_ROUNDS = 20


@dataclass
class Server:
    process: psutil.Process
    address: str
    start_seconds: float

    def megabytes(self) -> int:
        everyone = [self.process, *self.process.children(recursive=True)]
        return sum(one.memory_info().rss for one in everyone) // 2**20

    def post(self, route: str, **body: Any) -> tuple[float, requests.Response]:
        with requests.Session() as session:
            session.trust_env = False
            started = time.perf_counter()
            response = session.post(self.address + route, json=body, timeout=180)
            return time.perf_counter() - started, response

    def new_conversation(self) -> str:
        return self.post("/api/chat", text="hello")[1].json()["conversation"]


@contextmanager
def running() -> Iterator[Server]:
    settings = library_of(0) | {"CLAIMLIGHT_CACHE": "0", "CLAIMLIGHT_RATE_LIMIT": "0"}
    command = [sys.executable, "-m", "claimlight", "serve", "--port", "0"]
    started = time.perf_counter()
    with psutil.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE) as process:
        try:
            if not (address := re.search(r"http://\S+", process.stdout.readline().decode())):
                raise ClaimlightError("the server did not start")
            yield Server(process, address[0], time.perf_counter() - started)
        finally:
            process.terminate()


def chat(repeats: int) -> Iterator[Comparison]:
    texts = statements(None, CLAIMS)
    with running() as server:
        old = server.new_conversation()
        for turn in trange(2, LATE_TURN, desc="Chatting", leave=False):
            text = texts[turn % len(texts)] if turn % 4 == 0 else "See you at lunch"
            server.post("/api/chat", conversation=old, text=text)
        early, late = [], []
        for text in texts[:repeats]:
            new = server.new_conversation()
            early.append(server.post("/api/chat", conversation=new, text=text)[0])
            late.append(server.post("/api/chat", conversation=old, text=text)[0])
        without_generator = server.megabytes()
        for text in texts[:5]:
            server.post("/api/probe", text=text)[1].raise_for_status()
        note = (
            f"start-up {server.start_seconds:.0f} s; the whole stack holds {without_generator} MB, "
            f"and {server.megabytes()} MB with the generator"
        )
    first, second = Timing.of("turn 2", early), Timing.of(f"turn {LATE_TURN} and later", late)
    yield Comparison("A message in a long chat", first, second, note)


def load(minutes: float) -> Iterator[Comparison]:
    """Round after round, fifty chats all send at the same instant. Fails on any wrong answer."""
    texts = statements(None, ("myth", "ordinary", "chat"))
    rounds = max(round(minutes * 60 / SECONDS_BETWEEN_ROUNDS), 2)
    with running() as server, ThreadPoolExecutor(CHATS) as pool:
        conversations = [server.new_conversation() for _ in range(CHATS)]

        def say(number: int) -> float:
            """Send a numbered message, check the number in its answer, and return the time."""
            conversation = conversations[number % CHATS]
            text = f"{texts[number % len(texts)]} #n{number}"
            seconds, response = server.post("/api/chat", conversation=conversation, text=text)
            replies = response.json().get("replies", [])
            checked = [reply["check"]["text"] for reply in replies if "check" in reply]
            if not replies or not all(one.endswith(f"#n{number}") for one in checked):
                raise ClaimlightError(f"message {number} got {response.text[:200]}")
            return seconds

        seconds: list[float] = []
        memory = []
        for turn in tqdm(range(rounds), "Rounds", leave=False):
            due = time.monotonic() + SECONDS_BETWEEN_ROUNDS
            seconds += pool.map(say, range(turn * CHATS, (turn + 1) * CHATS))
            memory.append(server.megabytes())
            time.sleep(max(due - time.monotonic(), 0))
    half = rounds // 2
    first = Timing.of("first half", seconds[: half * CHATS], max(memory[:half]))
    second = Timing.of("second half", seconds[half * CHATS :], max(memory[half:]))
    note = f"{len(seconds)} messages, each with its own answer"
    yield Comparison(f"{CHATS} chats at once", first, second, note)
