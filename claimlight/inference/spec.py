"""Describe a model without loading it: its job, its base, and the adapter trained on that."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from claimlight.errors import ClaimlightError
from claimlight.inference.hub import Pretrained, model_folder

# The most candidates that a generator gives for one piece.
MOST_CANDIDATES = 64


FORMAT_VERSION = 1
WEIGHTS_FILE = "weights.safetensors"
ADAPTER_FILE = "adapter.json"


@dataclass(frozen=True)
class ModelSpec:
    """What is needed to load a model. `adapter` is the folder of what was trained on the base."""

    job: str
    base: Pretrained
    adapter: Path | None = None

    def fingerprint(self) -> str:
        adapter = [self.adapter / WEIGHTS_FILE] if self.adapter else []
        weights = [hashlib.sha256(path.read_bytes()).hexdigest() for path in adapter]
        return digest(self.job, base_fingerprint(self.base), *weights)


def base_fingerprint(base: Pretrained) -> str:
    """Hash a base's path and its files' sizes and times, as a folder may be trained into again."""
    folder = model_folder(base).resolve()
    files = [folder / name for name in ("config.json", "model.safetensors", "tokenizer.json")]
    stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.exists()]
    return digest(folder, *stamps)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class AdapterConfig:
    """The settings saved beside an adapter's weights. `job` is `matcher`, `stance` or `signs`."""

    job: str
    base: str
    revision: str | None
    lora_rank: int
    frozen_layers: int
    thresholds: dict[str, float]

    @property
    def pretrained(self) -> Pretrained:
        return Pretrained(self.base, self.revision)

    def save(self, folder: Path) -> None:
        saved = {"format_version": FORMAT_VERSION, **asdict(self)}
        (folder / ADAPTER_FILE).write_text(json.dumps(saved, indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, job: str) -> "AdapterConfig":
        try:
            saved = json.loads((folder / ADAPTER_FILE).read_bytes())
            if (version := saved.pop("format_version")) != FORMAT_VERSION:
                raise ClaimlightError(
                    f"{folder} has model format {version}; upgrade claimlight to open it"
                )
            adapter = cls(**saved)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ClaimlightError(f"{folder} holds no readable {ADAPTER_FILE}: {error}") from error
        if adapter.job != job:
            raise ClaimlightError(f"{folder} holds a {adapter.job} model, not a {job} model")
        return adapter
