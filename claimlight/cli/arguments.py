"""Argument types and options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

DEFAULT = "default: %(default)s"


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not (number := kind(text)) > 0:
            raise ArgumentTypeError(f"{text} is not above zero")
        return number

    return positive_number


def port(text: str) -> int:
    return _whole_number(text, 65_535)


def seed(text: str) -> int:
    return _whole_number(text, 2**32 - 1)


def add_classifier_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--classifier",
        type=Path,
        metavar="FOLDER",
        help="a folder written by `claimlight train classifier`; default: the shipped model",
    )


def add_matching_options(parser: ArgumentParser, required: bool = False) -> None:
    for job in ("matcher", "stance"):
        described = f"a folder written by `claimlight train {job}`"
        parser.add_argument(
            f"--{job}", type=Path, metavar="FOLDER", required=required, help=described
        )


def add_model_options(parser: ArgumentParser) -> None:
    add_classifier_option(parser)
    add_matching_options(parser)
    described = "a folder written by `claimlight train signs`"
    parser.add_argument("--signs", type=Path, metavar="FOLDER", help=described)


def chosen_models(arguments: Namespace) -> dict[str, Any]:
    """Collect the model folders given, as keyword arguments for a Checker."""
    jobs = "classifier", "matcher", "stance", "signs"
    return {job: getattr(arguments, job, None) for job in jobs}


def add_precision_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--mixed-precision", choices=["no", "bf16", "fp16"], help="default: Accelerate's setting"
    )


def _whole_number(text: str, highest: int) -> int:
    if not 0 <= (number := int(text)) <= highest:
        raise ArgumentTypeError(f"{text} is not between 0 and {highest}")
    return number
