"""The cache of exported models. An export appears whole or not at all."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from claimlight.errors import ClaimlightError, InputError
from claimlight.hub import Pretrained
from claimlight.paths import cache_folder
from claimlight.runtime.blueprint import digest

# Raise it when what is exported changes.
EXPORT_VERSION = 2

Opened = TypeVar("Opened")


def open_export(
    job: str,
    base: Pretrained,
    adapter: Path | None,
    fingerprint: str,
    read: Callable[[Path], Opened],
) -> Opened:
    folder = cache_folder("exports") / f"{job}-{digest(fingerprint, *_machine())}"
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            try:
                return read(folder)
            # Neither tokenizers nor ONNX Runtime has a narrower class for a bad file.
            except Exception:
                print(f"The cache at {folder} is damaged; making it again", file=sys.stderr)
                shutil.rmtree(folder)
        _export(job, base, adapter, folder)
    return read(folder)


def _machine() -> tuple[object, ...]:
    """Parity was checked on one kind of processor and one runtime, and holds only there."""
    described = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    instructions = sorted(set(re.findall(r"\b(?:avx|amx|asimd|i8mm)\w*", described)))
    return EXPORT_VERSION, version("onnxruntime"), platform.machine(), instructions


def _export(job: str, base: Pretrained, adapter: Path | None, folder: Path) -> None:
    """In a process of its own, so that a server does not keep torch in memory afterwards."""
    print(f"Preparing the {job} of {base.name} (first use only)", file=sys.stderr, flush=True)
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    arguments = map(str, [job, partial, base.name, base.revision or "", adapter or ""])
    command = [sys.executable, "-P", "-m", "claimlight.runtime.exporting", *arguments]
    on_cpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    pipe = subprocess.PIPE
    try:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=on_cpu, text=True) as child:
            cause = "".join(child.stdout or ()).strip()
            if status := child.wait():
                kind = InputError if status == 2 else ClaimlightError
                raise kind(f"could not prepare the {job}: {cause or f'exit status {status}'}")
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
