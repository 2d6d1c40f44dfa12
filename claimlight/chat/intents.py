"""What a person wants: urgent advice, an answer, or a check. See models/intents/README.md."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.sparse import csr_array, hstack
from scipy.special import expit, softmax
from Stemmer import Stemmer

from claimlight.chat.check_request import claim_in
from claimlight.errors import ClaimlightError
from claimlight.inference.spec import WEIGHTS_FILE
from claimlight.languages import in_any_language
from claimlight.matching.embedder import Embedder
from claimlight.matching.message import Message
from claimlight.text.normalising import normalise_for_search

FORMAT_VERSION = 1
SETTINGS_FILE = "intents.json"
# A person's own words stand before or after what they paste, so only the ends are read.
CHARACTERS_AT_AN_END, SENTENCES_AT_AN_END = 300, 2

# A fallback for the model, which misses some of the classic signs.
_EMERGENCY = regex.compile(in_any_language("EMERGENCY"))
_WORD = regex.compile(r"\p{Han}|[^\W\p{Han}]+|\?")
# It opens any polite question, so it is no request for a check.
_COURTESY = regex.compile(r"^\s*(?:[你您]好\W*)?[请請][问問]")
_DISEASE = regex.compile(r"covid|新冠(?:病毒)?")


class Intent(NamedTuple):
    """What a message asks for. `topic` is the one whose answer fits a question, if any does."""

    name: Literal["emergency", "question", "claim"]
    topic: str = ""


class Scores(NamedTuple):
    """The intent model's probabilities. `fit` is that of the likeliest `topic`."""

    emergency: float
    question: float
    topic: str
    fit: float


@dataclass(frozen=True)
class Features:
    """Turn texts into rows: an embedding, and which of the known n-grams each has."""

    embed: Embedder
    columns: dict[str, int]

    def __call__(self, texts: Sequence[str]) -> csr_array:
        spelled = list(map(normalise_for_search, texts))
        present = np.zeros((len(texts), len(self.columns)), dtype=np.float32)
        for row, found in zip(present, map(ngrams, spelled), strict=True):
            row[[self.columns[one] for one in found if one in self.columns]] = len(found) ** -0.5
        return hstack([csr_array(self.embed(list(map(_unnamed, spelled)))), csr_array(present)])


@dataclass(frozen=True)
class IntentModel:
    """A linear model of intents.

    The columns of `weights` are for an emergency, a question, no topic, and each topic.
    """

    features: Features
    weights: NDArray[np.float32]
    bias: NDArray[np.float32]
    topics: Sequence[str]
    thresholds: dict[str, float]

    @classmethod
    def load(cls, folder: Path, embed: Embedder) -> "IntentModel":
        saved = json.loads((folder / SETTINGS_FILE).read_bytes())
        if (version := saved["format_version"]) != FORMAT_VERSION:
            raise ClaimlightError(f"{folder} has model format {version}; upgrade claimlight")
        arrays = load_file(folder / WEIGHTS_FILE)
        known = arrays["ngrams"].tobytes().decode().split("\n")
        features = Features(embed, {ngram: column for column, ngram in enumerate(known)})
        weights = arrays["weights"].astype(np.float32)
        return cls(features, weights, arrays["bias"], saved["topics"], saved["thresholds"])

    def read(self, text: str) -> Intent:
        whole, *sentences = parts(text)
        if describes_emergency(normalise_for_search(whole)):
            return Intent("emergency")
        scores = self.score(whole, *sentences)
        if scores.emergency >= self.thresholds["emergency"]:
            return Intent("emergency")
        if scores.question < 0.5 or len(text) > CHARACTERS_AT_AN_END or _asks_for_a_check(text):
            return Intent("claim")
        return Intent("question", scores.topic if scores.fit >= self.thresholds["topic"] else "")

    def score(self, whole: str, *sentences: str) -> Scores:
        logits = self.features([whole, *sentences]) @ self.weights + self.bias
        fits = softmax(logits[0, 2:])[1:]
        emergency, question = expit([logits[:, 0].max(), logits[0, 1]]).tolist()
        return Scores(emergency, question, self.topics[fits.argmax()], float(fits.max()))


def ngrams(spelled: str) -> set[str]:
    """List stems or Chinese characters, alone and in pairs. Function words count, as they ask."""
    words = Stemmer("english", 0).stemWords(_WORD.findall(spelled))
    return {*words, *map(" ".join, pairwise(["^", *words, "$"]))}


def parts(text: str) -> list[str]:
    """Return the whole text and its outer sentences, as a sign of danger is lost among others."""
    if len(text) > 2 * CHARACTERS_AT_AN_END:
        text = f"{text[:CHARACTERS_AT_AN_END]}\n{text[-CHARACTERS_AT_AN_END:]}"
    message = Message(text)
    ends = message.chunks[:SENTENCES_AT_AN_END] + message.chunks[-SENTENCES_AT_AN_END:]
    return list(dict.fromkeys([message.written, *(message.written[slice(*one)] for one in ends)]))


def describes_emergency(text: str) -> bool:
    """Whether a text, normalised for search, names a classic sign of an emergency."""
    return bool(_EMERGENCY.search(text))


def _asks_for_a_check(text: str) -> bool:
    rest = _COURTESY.sub("", text)
    return claim_in(rest) != rest


def _unnamed(spelled: str) -> str:
    """Replace COVID's name by "the virus". The embedder predates it, and would overweigh it."""
    return _DISEASE.sub(lambda name: "the virus" if name[0].isascii() else "病毒", spelled)
