"""The description saved beside the weights of a matcher, a stance model or a sign tagger."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from claimlight.errors import ClaimlightError
from claimlight.hub import Pretrained

FORMAT_VERSION = 1
ADAPTER_FILE = "adapter.json"


@dataclass(frozen=True)
class Adapter:
    """`job` is `matcher`, `stance` or `signs`."""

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
    def load(cls, folder: Path, job: str) -> "Adapter":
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
