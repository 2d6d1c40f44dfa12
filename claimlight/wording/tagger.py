"""Find the warning signs in a message, and how likely it is to be a scam."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from claimlight.inference.model import Model, load, read_in_windows
from claimlight.inference.spec import AdapterConfig, ModelSpec
from claimlight.inference.vocabulary import Vocabulary
from claimlight.matching.message import Message
from claimlight.matching.pairs import Encoded, encode
from claimlight.text.links import with_hosts_for_links, without_links
from claimlight.text.sentences import sentence_spans
from claimlight.text.words import word_spans
from claimlight.wording.classifier import load_ngrams
from claimlight.wording.highlights import pool_into_words
from claimlight.wording.ngrams import ngram_buckets, ngram_logit
from claimlight.wording.tags import Tagged, phrases

# In pieces.
WINDOW = 192


@dataclass(frozen=True)
class Tagging:
    """A text's possible signs and its scam probability. The policy applies the thresholds."""

    phrases: tuple[Tagged, ...] = ()
    scam_probability: float = 0.0


@dataclass(frozen=True)
class Tagger:
    model: Model
    ngrams: NDArray[np.float32]
    thresholds: Mapping[str, float]

    @classmethod
    def load(cls, folder: Path) -> "Tagger":
        adapter = AdapterConfig.load(folder, "signs")
        model = load(ModelSpec("signs", adapter.pretrained, folder))
        return cls(model, load_ngrams(folder), adapter.thresholds)

    def read_all(self, texts: Sequence[str]) -> list[Tagging]:
        encoded = [pieces_of(self.model.vocabulary, text) for text in texts]
        scores = read_in_windows(self.model, [one.ids for one in encoded], WINDOW)
        return [self._tagging(*one) for one in zip(texts, encoded, scores, strict=True)]

    def _tagging(self, text: str, pieces: Encoded, scores: NDArray) -> Tagging:
        """Build a Tagging.

        Network and n-grams miss different scams, so their logits are averaged.
        """
        if not len(pieces):
            return Tagging()
        pooled = softmax(scores[:, 0]) @ scores[:, 1]
        scam = expit((pooled + ngram_logit(ngram_buckets(pieces.ids), self.ngrams)) / 2)
        return Tagging(tuple(_phrases(text, pieces, scores)), float(scam))


def pieces_of(vocabulary: Vocabulary, text: str) -> Encoded:
    """Encode a text, keeping its links' hosts: a fake one is often all that gives a scam away."""
    return encode(vocabulary, Message(with_hosts_for_links(text)))


def _phrases(text: str, pieces: Encoded, scores: NDArray) -> Iterator[Tagged]:
    """Find the tagged phrases, sentence by sentence. A link has no words, so is no sign alone."""
    words = word_spans(without_links(text))
    by_tag, (starts, ends) = softmax(scores[:, 2:], axis=1).T, pieces.offsets.T
    pooled = np.stack([pool_into_words(words, starts, ends, one) for one in by_tag], axis=1)
    probabilities = pooled / pooled.sum(1, keepdims=True).clip(min=1e-9)
    firsts = np.array([start for start, _ in words])
    for sentence in sentence_spans(text):
        rows = slice(*np.searchsorted(firsts, sentence))
        yield from phrases(words[rows], probabilities[rows])
