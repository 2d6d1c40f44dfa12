"""Choose the device, and load pretrained models into torch, quietly."""

import logging
import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
import transformers
from transformers import AutoModel, AutoTokenizer

from claimlight.errors import InputError
from claimlight.inference.hub import Pretrained, model_folder


@cache
def best_device() -> str:
    """Choose the GPU if torch can compute on it. Say once why one that is there goes unused."""
    # torch explains a fault in warnings of many lines, and may still call the GPU available.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            if torch.cuda.is_available():
                _compute_on_the_gpu()
                return "cuda"
            fault = str(caught[0].message) if caught else _unseen_gpu()
        # A failed start of CUDA has several kinds of error, with no common base.
        except Exception as error:
            fault = str(error) or type(error).__name__
    if fault:
        cause = fault.strip().partition("\n")[0]
        logging.getLogger(__name__).warning("Using the CPU, as torch cannot use the GPU: %s", cause)
    return "cpu"


def _compute_on_the_gpu() -> None:
    # Each process of a shared run tries its own, or all would hold memory on the first.
    number = max(int(os.environ.get("LOCAL_RANK", 0)), 0) % torch.cuda.device_count()
    ones = torch.ones(2, 2, device=f"cuda:{number}")
    (ones @ ones).sum().item()


def _unseen_gpu() -> str | None:
    """Say why torch sees no GPU, where there is a driver and the user has not hidden it."""
    if not shutil.which("nvidia-smi") or os.environ.get("CUDA_VISIBLE_DEVICES") in {"", "-1"}:
        return None
    return "the driver shows none" if torch.backends.cuda.is_built() else "it is the CPU build"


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
    """Load a model in 32-bit floats.

    `whole` refuses a model without a trained head, which transformers would fill at random.
    """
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
