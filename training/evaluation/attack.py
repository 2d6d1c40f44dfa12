"""Reproduce the attack of Li et al., 2020: `claimlight eval attack`."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean

import torch
from transformers import AutoModelForMaskedLM

from claimlight.inference.hub import Pretrained
from claimlight.inference.spec import digest
from claimlight.inference.torch_loading import best_device, computing_in, load_model, load_tokenizer
from claimlight.parts import Parts
from claimlight.probe.constraints import Unconstrained
from claimlight.probe.hugging_face import HuggingFaceVictim
from claimlight.probe.limits import Limits
from claimlight.probe.search import Search

from ..classifier.plain import train_plain
from ..recipe import PlainRecipe, pinned
from .attack_sets import AttackSet, Labelled
from .journal import Record, journalled

# The paper sets no limits. The share only ends attacks that could no longer be called paraphrases.
LIMITS = Limits(budget=100_000, share=0.3, seconds=math.inf)
FLUENCY_SAMPLE = 30


# Masking every third character at once costs three passes, instead of one for each character.
PASSES = 3


class Fluency:
    def __init__(self, pretrained: Pretrained) -> None:
        self._tokenizer = load_tokenizer(pretrained)
        self._model = load_model(AutoModelForMaskedLM, pretrained).to(best_device())

    @torch.inference_mode()
    def surprise(self, text: str) -> float:
        """The mean loss on a masked character: the logarithm of its pseudo-perplexity."""
        ids = self._tokenizer(text, return_tensors="pt")["input_ids"].repeat(PASSES, 1)
        masked = torch.arange(ids.size(1)) % PASSES == torch.arange(PASSES)[:, None]
        masked[:, [0, -1]] = False
        inputs = ids.masked_fill(masked, self._tokenizer.mask_token_id).to(self._model.device)
        labels = ids.masked_fill(~masked, -100).to(self._model.device)
        return float(self._model(inputs, labels=labels).loss)


@dataclass(frozen=True)
class Cell:
    """One generator on one set. Means are over the attacks that succeeded, except for queries."""

    data: str
    generator: str
    top_k: int
    before: float
    under_attack: float
    changed: float
    queries: float
    similarity: float
    perplexity_ratio: float | None

    @property
    def success(self) -> float:
        return 100 * (1 - self.under_attack / self.before) if self.before else math.nan


class Experiment:
    """Trains a victim on one set, then attacks it. Everything is kept in `folder`."""

    def __init__(self, data: AttackSet, recipe: PlainRecipe, examples: int, folder: Path) -> None:
        self._recipe, self._folder, self._parts = recipe, folder, Parts()
        if not (folder / "victim" / "model.safetensors").exists():
            train_plain(recipe, data.train, folder / "victim")
        self._victim = HuggingFaceVictim(str(folder / "victim"))
        dev = random.Random(recipe.seed).sample(data.dev, len(data.dev))[:examples]
        self._examples = [(text[: recipe.longest - 2], label) for text, label in dev]

    def cells(self, generators: Mapping[str, str], more_k: Sequence[int]) -> Iterator[Cell]:
        """Every generator at the default K, and the last of them at each further K."""
        for name, generator in generators.items():
            yield self._cell(name, generator, LIMITS.top_k)
        for top_k in sorted(set(more_k) - {LIMITS.top_k}):
            yield self._cell(name, generator, top_k)

    def _cell(self, name: str, generator: str, top_k: int) -> Cell:
        limits = replace(LIMITS, top_k=top_k)
        path = self._folder / f"{name}-k{top_k}-{digest(generator, self._recipe.seed)[:6]}.jsonl"
        if Path(generator).exists() and path.exists():
            _forget_if_older(path, than=Path(generator))
        with computing_in(self._recipe.mixed_precision):
            records = journalled(path, self._examples, lambda e: self._attack(e, generator, limits))
            attacked = [record for record in records if record["was_right"]]
            flips = [record for record in attacked if record["paraphrase"]]
            sample = flips[:FLUENCY_SAMPLE] if top_k == LIMITS.top_k else []
            surprises = journalled(path.with_suffix(".fluency.jsonl"), sample, self._surprise)
        embed = self._parts.embedder()
        before, after = (embed([flip[side] for flip in flips]) for side in ("text", "paraphrase"))
        return Cell(
            data=self._folder.name,
            generator=name,
            top_k=top_k,
            before=100 * len(attacked) / len(records),
            under_attack=100 * (len(attacked) - len(flips)) / len(records),
            changed=_mean([100 * flip["edits"] / flip["pieces"] for flip in flips]),
            queries=_mean([record["queries"] for record in attacked]),
            similarity=_mean((before * after).sum(1).tolist()),
            perplexity_ratio=math.exp(_mean([s["rise"] for s in surprises])) if sample else None,
        )

    def _attack(self, example: Labelled, generator: str, limits: Limits) -> Record:
        text, label = example
        search = Search(text, self._victim, limits)
        if search.label != label:
            return {"text": text, "was_right": False}
        probe = search.run(self._parts.generator(generator), Unconstrained())
        flip = probe.paraphrases[0] if probe.outcome == "flipped" else None
        return {
            "text": text,
            "was_right": True,
            "paraphrase": flip.text if flip else None,
            "edits": len(flip.edits) if flip else None,
            "pieces": probe.pieces,
            "queries": probe.queries,
        }

    def _surprise(self, flip: Record) -> Record:
        surprise = self._fluency.surprise
        return {"rise": surprise(flip["paraphrase"]) - surprise(flip["text"])}

    @cached_property
    def _fluency(self) -> Fluency:
        return Fluency(pinned(self._recipe.base))


def _forget_if_older(results: Path, than: Path) -> None:
    """Delete results older than their generator, which may have been trained again."""
    if results.stat().st_mtime < than.stat().st_mtime:
        for stale in results.parent.glob(f"{results.stem}.*"):
            stale.unlink()


def _mean(values: Sequence[float]) -> float:
    return fmean(values) if values else math.nan
