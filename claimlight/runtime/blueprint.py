"""Name a model without loading it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from claimlight.classifier.settings import WEIGHTS_FILE
from claimlight.hub import Pretrained, model_folder

Job = Literal["classifier", "embedder", "entailment", "generator", "matcher", "signs", "stance"]

# The most candidates that a generator gives for one piece.
MOST_CANDIDATES = 64


@dataclass(frozen=True)
class Blueprint:
    """`adapter` is the folder of what was trained on the base."""

    job: Job
    base: Pretrained
    adapter: Path | None = None

    def fingerprint(self) -> str:
        adapter = [self.adapter / WEIGHTS_FILE] if self.adapter else []
        weights = [hashlib.sha256(path.read_bytes()).hexdigest() for path in adapter]
        return digest(self.job, base_fingerprint(self.base), *weights)


def base_fingerprint(base: Pretrained) -> str:
    """Changes when the files do, as they may in a folder that is trained into again."""
    folder = model_folder(base).resolve()
    files = [folder / name for name in ("config.json", "model.safetensors", "tokenizer.json")]
    stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.exists()]
    return digest(folder, *stamps)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
