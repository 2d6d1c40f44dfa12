"""Run by try-install in the new environment, with the files that must ship on standard input."""

import json
import os
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import requests

RUMOUR = "Garlic cures COVID"
COMMAND = str(Path(sys.executable).with_name("claimlight"))


def check_the_files() -> None:
    package = Path(str(files("claimlight")))
    assert package.is_relative_to(sys.prefix), f"{package} is not the installed copy"
    wanted = [name.removeprefix("claimlight/") for name in sys.stdin.read().splitlines()]
    missing = [name for name in wanted if not (package / name).is_file()]
    assert wanted and not missing, f"not installed: {missing}"


def check_the_command() -> None:
    check = json.loads(subprocess.check_output([COMMAND, "check", RUMOUR, "--json"]))
    assert check["basis"] == "fact_check" and "<mark" in check["html"], check


def check_the_server(address: str) -> None:
    def chat(**body: str) -> dict:
        return requests.post(f"{address}/api/chat", json=body, timeout=160).json()

    answer = chat(text=RUMOUR)
    (reply,) = answer["replies"]
    assert reply["check"]["verdict"] == "fake" and "<mark" in reply["check"]["html"], reply
    share = next(one["payload"] for one in reply["buttons"] if one["payload"].startswith("share"))
    link = chat(conversation=answer["conversation"], button=share)["replies"][0]["share"]["url"]
    for url in (link, *(f"{address}/{page}" for page in ("widget.js", "editor/", "openapi.json"))):
        requests.get(url, timeout=30).raise_for_status()


def main() -> None:
    os.environ["CLAIMLIGHT_DATABASE_URL"] = "sqlite:///library.db"
    os.environ["CLAIMLIGHT_EDITOR_PASSWORD"] = os.urandom(16).hex()
    check_the_files()
    check_the_command()
    serve = [COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            (address,) = (word for word in server.stdout.readline().split() if "://" in word)
            check_the_server(address)
        finally:
            server.terminate()
    print("The installed claimlight gave a highlighted reply")


if __name__ == "__main__":
    main()
