"""Raw Chinese text for the generator, read a line at a time so that its size does not matter."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from claimlight.errors import InputError

from ..data.sources import weibo21
from ..evaluation.attack_sets import ATTACK_SETS, load_attack_set


def lines_of(files: Sequence[str]) -> Iterator[str]:
    """Yield the files' lines or, without files, the training texts of the public Chinese sets."""
    for text in _from_files(files) if files else _from_public_sets():
        if line := " ".join(text.split()):
            yield line


def _from_files(files: Sequence[str]) -> Iterator[str]:
    for path in map(Path, files):
        try:
            with path.open(encoding="utf-8-sig") as file:
                yield from file
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is not UTF-8 text") from error
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error


def _from_public_sets() -> Iterator[str]:
    yield from (example.text for example in weibo21() if example.split == "train")
    for name in ATTACK_SETS:
        yield from (text for text, _ in load_attack_set(name).train)
