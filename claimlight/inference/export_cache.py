"""The cache of exported models. An export appears whole or not at all."""

import hashlib
import json
import logging
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from xxhash import xxh3_64

from claimlight.errors import ClaimlightError, InputError
from claimlight.inference.hub import Pretrained
from claimlight.inference.spec import digest
from claimlight.paths import cache_folder

# Raise it when what is exported changes.
EXPORT_VERSION = 2
MANIFEST_FILE = "manifest.json"
UNUSED_DAYS = 30

log = logging.getLogger(__name__)

Opened = TypeVar("Opened")


class _DamagedError(ClaimlightError):
    pass


def open_export(
    job: str,
    base: Pretrained,
    adapter: Path | None,
    fingerprint: str,
    read: Callable[[Path], Opened],
) -> Opened:
    """Read a model's export, making it first if it is missing or damaged."""
    folder = cache_folder("exports") / f"{job}-{digest(fingerprint, *_machine())}"
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            folder.touch()
            with suppress(_DamagedError):
                return _read(job, folder, read)
            log.warning("The cache at %s is damaged; making it again", folder)
        _export(job, base, adapter, folder)
        _remove_outdated(folder)
        return _read(job, folder, read)


def _read(job: str, folder: Path, read: Callable[[Path], Opened]) -> Opened:
    try:
        return read(folder)
    # Neither tokenizers nor ONNX Runtime tells a bad file from a lack of memory.
    except Exception as error:
        if _manifest(folder).get("files") != _checksums(folder):
            raise _DamagedError(f"the cache at {folder} is damaged") from error
        cause = f"{type(error).__name__}; is there enough free memory?"
        raise ClaimlightError(f"could not load the {job} ({cause})") from error


def _checksums(folder: Path) -> dict[str, str]:
    def checksum(path: Path) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, xxh3_64).hexdigest()  # type: ignore[arg-type]

    return {path.name: checksum(path) for path in folder.iterdir() if path.name != MANIFEST_FILE}


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        return json.loads((folder / MANIFEST_FILE).read_bytes())
    except (OSError, ValueError):
        return {}


def _remove_outdated(current: Path) -> None:
    """Remove earlier exports of the same source, and any that has long gone unused."""
    source, long_ago = _manifest(current)["source"], time.time() - UNUSED_DAYS * 24 * 60 * 60
    for other in set(filter(Path.is_dir, current.parent.iterdir())) - {current}:
        with suppress(Timeout, OSError), FileLock(other.with_suffix(".lock"), timeout=0):
            if _manifest(other).get("source") == source or other.stat().st_mtime < long_ago:
                shutil.rmtree(other)


def _machine() -> tuple[object, ...]:
    """Describe the runtime and the processor, as an export's parity holds only for those."""
    described = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    instructions = sorted(set(re.findall(r"\b(?:avx|amx|asimd|i8mm)\w*", described)))
    return EXPORT_VERSION, version("onnxruntime"), platform.machine(), instructions


def _export(job: str, base: Pretrained, adapter: Path | None, folder: Path) -> None:
    """Export in a child process, so that a server does not keep torch in memory afterwards."""
    log.warning("Preparing the %s of %s (first use only)", job, base.name)
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    arguments = map(str, [job, partial, base.name, base.revision or "", adapter or ""])
    command = [sys.executable, "-P", "-m", "claimlight.inference.exporting", *arguments]
    on_cpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    pipe = subprocess.PIPE
    try:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=on_cpu, text=True) as child:
            cause = "".join(child.stdout or ()).strip()
            if status := child.wait():
                kind = InputError if status == 2 else ClaimlightError
                raise kind(f"could not prepare the {job}: {cause or f'exit status {status}'}")
        source = digest(job, base, adapter and adapter.resolve(), _machine())
        manifest = {"source": source, "files": _checksums(partial)}
        (partial / MANIFEST_FILE).write_text(json.dumps(manifest))
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
