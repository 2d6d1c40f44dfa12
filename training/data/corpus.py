"""All sources together, with nothing in training that is also held out."""

from collections.abc import Iterable
from dataclasses import dataclass

from tqdm import tqdm

from .examples import Example
from .sources import READERS


@dataclass(frozen=True)
class Corpus:
    train: list[Example]
    dev: list[Example]
    test: list[Example]

    @classmethod
    def from_examples(cls, examples: Iterable[Example]) -> "Corpus":
        """Test splits stay as published; a text that recurs is dropped from dev and training."""
        everything = list(examples)
        test = [example for example in everything if example.split == "test"]
        seen = {"", *(example.key for example in test)}

        def unseen(split: str) -> list[Example]:
            kept = []
            for example in everything:
                if example.split == split and example.key not in seen:
                    seen.add(example.key)
                    kept.append(example)
            return kept

        dev = unseen("dev")
        return cls(unseen("train"), dev, test)

    @classmethod
    def load(cls) -> "Corpus":
        readers = tqdm(READERS, desc="Reading data sets", leave=False)
        return cls.from_examples(example for read in readers for example in read())
