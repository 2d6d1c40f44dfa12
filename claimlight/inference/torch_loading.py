"""Load pretrained models into torch, quietly."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
import transformers
from transformers import AutoModel, AutoTokenizer

from claimlight.errors import InputError
from claimlight.inference.hub import Pretrained, model_folder


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def computing_in(precision: str | None) -> torch.autocast:
    dtype = torch.float16 if precision == "fp16" else torch.bfloat16
    return torch.autocast(best_device(), dtype, enabled=precision in {"bf16", "fp16"})


@cache
def load_tokenizer(model: Pretrained) -> Any:
    # A message that spells out a special token is still only text.
    return AutoTokenizer.from_pretrained(model_folder(model), split_special_tokens=True)


def load_encoder(model: Pretrained) -> Any:
    # Only eager attention returns the matrices that the attention vote needs.
    encoder = load_model(AutoModel, model, attn_implementation="eager")
    encoder.pooler = None
    return encoder


def load_model(kind: Any, model: Pretrained, whole: bool = False, **options: Any) -> Any:
    """`whole` refuses a model without a trained head, which transformers would fill at random."""
    folder = model_folder(model)
    with quietly():
        # By default a half-precision checkpoint would stay so, which neither trains nor exports.
        loaded, report = kind.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True, **options
        )
    if whole and report["missing_keys"]:
        raise InputError(f"{model.name} has no trained head for this job")
    return loaded


@contextmanager
def quietly() -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    finally:
        # The switch is shared with the hub's downloads, which should show their progress.
        transformers.logging.enable_progress_bar()
