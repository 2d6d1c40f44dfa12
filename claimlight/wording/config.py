"""The description saved beside a classifier's weights."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from claimlight.errors import ClaimlightError
from claimlight.inference.hub import Pretrained

FORMAT_VERSION = 2
CONFIG_FILE = "classifier.json"


@dataclass(frozen=True)
class ClassifierConfig:
    base: str
    revision: str | None
    lora_rank: int
    frozen_layers: int
    window: int = 112
    fake_above: dict[str, float] = field(default_factory=lambda: {"en": 0.8, "zh": 0.8})

    @property
    def pretrained(self) -> Pretrained:
        return Pretrained(self.base, self.revision)

    def save(self, folder: Path) -> None:
        saved = {"format_version": FORMAT_VERSION, **asdict(self)}
        (folder / CONFIG_FILE).write_text(json.dumps(saved, indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "ClassifierConfig":
        try:
            saved = json.loads((folder / CONFIG_FILE).read_text(encoding="utf-8"))
            version = saved.pop("format_version")
            if version == 1:
                # It has one threshold for both languages, and another that nothing reads.
                saved["fake_above"] = dict.fromkeys(["en", "zh"], saved.get("fake_above", 0.8))
                saved.pop("real_below", None)
            if version in (1, FORMAT_VERSION):
                return cls(**saved)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ClaimlightError(f"{folder} holds no readable {CONFIG_FILE}: {error}") from error
        raise ClaimlightError(f"{folder} has model format {version}; upgrade claimlight to open it")
