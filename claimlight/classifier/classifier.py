"""Read texts of any length, in overlapping windows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from claimlight.classifier.cues import cue_slots
from claimlight.classifier.pieces import Pieces, cut
from claimlight.classifier.reading import Reading
from claimlight.classifier.settings import WEIGHTS_FILE, Settings
from claimlight.errors import ClaimlightError
from claimlight.runtime.blueprint import Blueprint
from claimlight.runtime.model import Model, load
from claimlight.runtime.windows import read_in_windows
from claimlight.text.cleaning import clean


@dataclass(frozen=True)
class Classifier:
    model: Model
    settings: Settings
    cues: NDArray[np.float32]

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        settings, cues = Settings.load(folder), load_cues(folder)
        return cls(load(Blueprint("classifier", settings.pretrained, folder)), settings, cues)

    def read(self, text: str) -> Reading:
        return self.read_all([text])[0]

    def read_all(self, texts: Sequence[str]) -> list[Reading]:
        return self.read_pieces([self.encode(text) for text in texts])

    def read_pieces(self, texts: Sequence[Pieces]) -> list[Reading]:
        scores = read_in_windows(self.model, [one.ids for one in texts], self.settings.window)
        return [self._reading(*both) for both in zip(texts, scores, strict=True)]

    def encode(self, text: str) -> Pieces:
        """The pieces of the cleaned text, with offsets into the untouched one."""
        cleaned = clean(text)
        pieces = cut(self.model.vocabulary, cleaned.text)
        origins = np.array(cleaned.origins, dtype=np.int64)
        starts, ends = pieces.offsets.T
        offsets = np.stack([origins[np.minimum(starts, ends - 1)], origins[ends - 1] + 1], axis=1)
        return Pieces(pieces.ids, offsets, pieces.is_content)

    def _reading(self, pieces: Pieces, scores: NDArray[np.float64]) -> Reading:
        attention, evidence, claim, votes = scores.reshape(-1, 4).T
        (starts, ends), slots = pieces.offsets.T, cue_slots(pieces.ids)
        return Reading(
            starts, ends, pieces.is_content, attention, evidence, claim, votes, slots, self.cues
        )


def load_cues(folder: Path) -> NDArray[np.float32]:
    try:
        with safe_open(folder / WEIGHTS_FILE, "numpy") as weights:
            return weights.get_tensor("cues").astype(np.float32)
    except (OSError, SafetensorError) as error:
        raise ClaimlightError(f"cannot read {folder / WEIGHTS_FILE}: {error}") from error
