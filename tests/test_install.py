"""./install, in a copy, with stand-ins for Python and for the programs that describe a system."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TOOLS = ["awk", "cat", "cksum", "cp", "cut", "dirname", "grep", "mkdir", "tee"]


def python(version):
    return f"""
case "$1 $2" in
-c*) echo {version} ;;
"-m venv") mkdir -p .venv/bin; cp "$0" .venv/bin/python; cp "$0" .venv/bin/pip ;;
*) echo "$*" >>calls; [ "$2" != "$FAILING" ] ;;
esac"""


def uname(system, processor):
    return f'if [ "$1" = -s ]; then echo {system}; else echo {processor}; fi'


def df(kilobytes):
    return f"echo Filesystem; echo disk 0 0 {kilobytes} 0% /"


DEBIAN = {
    "python3": python("3.11"),
    "uname": uname("Linux", "x86_64"),
    "ldd": "echo 'ldd (Debian GLIBC) 2.36'",
    "getconf": "echo glibc 2.36",
    "df": df(50_000_000),
}
MAC = {"uname": uname("Darwin", "arm64"), "sw_vers": "echo 14.5"}


@pytest.fixture
def install(tmp_path):
    """Run it with `programs` in place of Debian's, and give its status, messages and calls."""
    for name in ("install", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    path, calls = tmp_path / "path", tmp_path / "calls"
    path.mkdir()
    for tool in TOOLS:
        (path / tool).symlink_to(shutil.which(tool))

    def run(programs, **variables):
        for name, script in (DEBIAN | programs).items():
            (path / name).write_text(f"#!/bin/sh\n{script}\n")
            (path / name).chmod(0o755)
        calls.write_text("")
        environment = {"PATH": str(path), **variables}
        done = subprocess.run(tmp_path / "install", env=environment, capture_output=True, text=True)
        return done.returncode, done.stderr, calls.read_text().splitlines()

    return run


@pytest.mark.parametrize(
    ("programs", "cause"),
    [
        ({"python3": python("3.15")}, "3.11 to 3.14 is needed, and python3 is 3.15"),
        ({"python3": python("3.10")}, "python3 is 3.10"),
        ({"python3": "exit 127"}, "3.11 to 3.14 is needed; install one"),
        ({"uname": uname("Darwin", "x86_64")}, "Intel Mac"),
        (MAC | {"sw_vers": "echo 13.6.1"}, "macOS 14 or newer, and this is 13.6.1"),
        ({"ldd": "echo 'musl libc (x86_64)' >&2; exit 1", "getconf": "exit 1"}, "musl"),
        ({"getconf": "echo glibc 2.17"}, "has glibc 2.17"),
        ({"uname": uname("Linux", "armv7l")}, "Linux on armv7l"),
        ({"df": df(500_000)}, "500 MB is free"),
    ],
)
def test_an_unmet_requirement_is_named_before_anything_is_made(install, tmp_path, programs, cause):
    status, messages, calls = install(programs)
    assert cause in messages
    assert (status, calls, "network" in messages) == (1, [], False)
    assert not (tmp_path / ".venv").exists()


def test_a_supported_python_is_found_beside_a_newer_one(install, tmp_path):
    assert install({"python3": python("3.15"), "python3.14": python("3.14")})[0] == 0
    assert "echo 3.14" in (tmp_path / ".venv/bin/python").read_text()


def test_a_named_python_is_the_only_one_tried(install):
    status, messages, _ = install({"my python": python("3.15")}, PYTHON="my python")
    assert (status, "my python is 3.15" in messages) == (1, True)


def test_an_environment_left_by_an_unsupported_python_is_named(install, tmp_path):
    install({}, FAILING="pip")
    (tmp_path / ".venv/bin/python").write_text(f"#!/bin/sh{python('3.15')}")
    status, messages, calls = install({})
    assert (status, calls, "delete it" in messages) == (1, [], True)


@pytest.mark.parametrize("failing", ["", "uv"])
def test_with_no_gpu_the_cpu_build_is_tried_first_and_is_not_needed(install, failing):
    status, messages, (_, torch, rest) = install({}, FAILING=failing)
    assert "--no-deps --torch-backend cpu torch==" in torch
    assert (status, rest) == (0, "-m pip install --editable .")
    assert ("cannot be fetched" in messages) == bool(failing)


@pytest.mark.parametrize("programs", [{"nvidia-smi": ""}, MAC])
def test_a_gpu_and_a_mac_get_the_ordinary_build(install, programs):
    status, _, calls = install(programs)
    assert (status, calls) == (0, ["-m pip install --editable ."])


def test_only_a_finished_install_is_not_repeated(install):
    status, messages, _ = install({}, FAILING="pip")
    assert (status, "network" in messages) == (1, True)
    assert install({})[2]
    assert install({}) == (0, "", [])
