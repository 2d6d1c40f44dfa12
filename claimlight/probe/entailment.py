"""Does one text follow from another?"""

from functools import cache
from typing import NamedTuple

from claimlight.hub import MDEBERTA
from claimlight.runtime.blueprint import Blueprint
from claimlight.runtime.model import load
from claimlight.text.language import has_chinese

LONGEST_CHARACTERS = 500


class Inference(NamedTuple):
    entails: float
    contradicts: float


class Entailment:
    """The slowest model, so it is asked about one pair at a time, and only when that matters."""

    def __init__(self) -> None:
        self._model = load(Blueprint("entailment", MDEBERTA))

    def __call__(self, premise: str, hypothesis: str) -> Inference:
        pair = self._model.vocabulary.pair(_sentence(premise), _sentence(hypothesis))
        return Inference(*self._model([pair])[0].tolist())


@cache
def shared_entailment() -> Entailment:
    return Entailment()


def _sentence(text: str) -> str:
    """The model was trained on sentences with capitals and full stops."""
    text = text[:LONGEST_CHARACTERS].rstrip(".。")
    return text[:1].upper() + text[1:] + ("。" if has_chinese(text) else ".")
