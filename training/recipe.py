"""Every training default, in one place."""

from dataclasses import dataclass
from pathlib import Path

from claimlight.inference.hub import MDEBERTA, MINILM, Pretrained
from claimlight.paths import model_or_shipped

SHIPPED = "shipped"
BERT_ENGLISH = "google-bert/bert-base-uncased"
BERT_CHINESE = "google-bert/bert-base-chinese"
MMARCO = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
PINNED_REVISIONS = {
    MMARCO: "1427fd652930e4ba29e8149678df786c240d8825",
    MDEBERTA.name: MDEBERTA.revision,
    MINILM.name: MINILM.revision,
    BERT_ENGLISH: "86b5e0934494bd15c9632b12f734a8a67f723594",
    BERT_CHINESE: "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
}


def starting_folder(start_from: str | None, job: str) -> Path:
    return model_or_shipped(None if start_from == SHIPPED else start_from, job)


def pinned(name: str) -> Pretrained:
    return Pretrained(name, PINNED_REVISIONS.get(name))


@dataclass(frozen=True, kw_only=True)
class Schedule:
    learning_rate: float = 1e-3
    batch_pieces: int = 768
    max_steps: int | None = None
    mixed_precision: str | None = None
    checkpoint_every: int = 200
    seed: int = 13


@dataclass(frozen=True)
class Recipe(Schedule):
    """The classifier that ships."""

    base: str = MINILM.name
    language: str | None = None
    epochs: int = 4
    lora_rank: int = 32
    frozen_layers: int = 3
    start_from: str | None = None


@dataclass(frozen=True, kw_only=True)
class HardeningRecipe(Schedule):
    """Hardening, which goes on from a trained classifier, by default the shipped one."""

    start_from: str = SHIPPED
    probed: int = 400
    learning_rate: float = 3e-4
    max_steps: int | None = 360
    checkpoint_every: int = 60


@dataclass(frozen=True, kw_only=True)
class PlainRecipe(Schedule):
    """A BERT under its ordinary head. `layers` keeps only that many, for a smaller model."""

    base: str = BERT_ENGLISH
    epochs: int = 2
    layers: int | None = None
    frozen_layers: int = 2
    longest: int = 96
    learning_rate: float = 1e-4
    batch_pieces: int = 1536


@dataclass(frozen=True, kw_only=True)
class GeneratorRecipe(Schedule):
    """The generator, by default of the paper's size: BERT-base's, with 60,000 pieces."""

    text: tuple[str, ...] = ()
    vocabulary_size: int = 60_000
    start_from: str | None = None
    layers: int = 12
    width: int = 768
    longest: int = 256
    learning_rate: float = 2e-3
    batch_pieces: int = 16_384
    max_steps: int | None = 500_000
    checkpoint_every: int = 2000


@dataclass(frozen=True, kw_only=True)
class PairRecipe(Schedule):
    """The matcher or the stance model. `negatives` are drawn from search, for each post."""

    base: str
    epochs: int
    lora_rank: int
    negatives: int
    frozen_layers: int = 0
    start_from: str | None = None
    favour: tuple[str, ...] = ()
    batch_pieces: int = 12_288
    checkpoint_every: int = 500


@dataclass(frozen=True, kw_only=True)
class SignsRecipe(Schedule):
    base: str = MINILM.name
    epochs: int = 5
    lora_rank: int = 32
    frozen_layers: int = 0
    start_from: str | None = None
    batch_pieces: int = 512
    checkpoint_every: int = 100


PAIR_RECIPES = {
    "matcher": PairRecipe(base=MMARCO, epochs=5, lora_rank=48, negatives=5),
    "stance": PairRecipe(
        base=MDEBERTA.name, epochs=4, lora_rank=24, negatives=2, learning_rate=6e-4
    ),
}

# A few hundred rows teach little alone, so they go on from the shipped classifier.
OWN_DATA = Recipe(start_from=SHIPPED, learning_rate=5e-4, batch_pieces=256)

GENERATOR_PRESETS = {
    "paper": GeneratorRecipe(),
    "small": GeneratorRecipe(
        vocabulary_size=16_000,
        start_from=BERT_CHINESE,
        layers=4,
        longest=64,
        learning_rate=5e-3,
        batch_pieces=1536,
        max_steps=200,
        checkpoint_every=50,
    ),
}

VICTIM_PRESETS = {
    "paper": PlainRecipe(
        base=BERT_CHINESE,
        epochs=3,
        frozen_layers=0,
        longest=256,
        learning_rate=3e-5,
        batch_pieces=4096,
    ),
    "small": PlainRecipe(
        base=BERT_CHINESE, epochs=3, layers=2, frozen_layers=0, longest=50, learning_rate=3e-4
    ),
}
