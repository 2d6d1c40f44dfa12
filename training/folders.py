"""Save a model as a standard Hugging Face folder."""

from copy import copy
from pathlib import Path
from typing import Any

from claimlight.hub import FOLDER_FORMAT, FOLDER_FORMAT_KEY


def save_standard_folder(model: Any, tokenizer: Any, longest: int, out: Path) -> None:
    """`longest` is the most pieces that the model was trained to read."""
    limited = copy(tokenizer)
    limited.model_max_length = longest
    limited.save_pretrained(out)
    setattr(model.config, FOLDER_FORMAT_KEY, FOLDER_FORMAT)
    model.save_pretrained(out)
