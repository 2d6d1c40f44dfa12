"""Harden a classifier against its own probe: `claimlight train classifier --harden`.

Probing is slow, so only a sample of the training texts is probed. The swaps that it finds are then
made in every training text, and the classifier learns to score each text like its paraphrase.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import send_to_device, set_seed
from torch import Tensor

from claimlight.inference.lora import trained_weights
from claimlight.inference.vocabulary import Vocabulary, load_vocabulary
from claimlight.probe.constraints import Entailment, KeepMeaning
from claimlight.probe.edits import apply
from claimlight.probe.generators import load_generator
from claimlight.probe.limits import Limits
from claimlight.probe.search import Search
from claimlight.probe.victims import Wording
from claimlight.results import Edit
from claimlight.text.cleaning import clean
from claimlight.text.words import word_spans
from claimlight.wording.classifier import Classifier, cut
from claimlight.wording.networks import pool

from ..data.corpus import Corpus
from ..data.examples import Example
from ..evaluation.journal import Record, journalled, run_name
from ..loop import new_accelerator, optimise
from ..recipe import HardeningRecipe
from .batches import Message, Part, classifier_loss, collate, epoch_batches
from .ngrams import SOURCES, fit_ngrams
from .train import (
    LONGEST_MESSAGE,
    calibrate_and_save,
    classifier_folder,
    kept_ngrams,
    starting_point,
)

SWAP_RATE = 0.7
# On the squared difference between a text's logit and its paraphrase's.
PAIRING_WEIGHT = 1.0
# Ordinary batches keep what pairs do not teach: where the false part is, and what is mere chat.
ORDINARY_EVERY = 4
LONGEST_PAIRED = 96

Pair = tuple[Example, str]


def harden(recipe: HardeningRecipe, corpus: Corpus, out: Path) -> list[float]:
    accelerator = new_accelerator(recipe)
    rng = random.Random(recipe.seed)
    claims = [example for example in corpus.train if example.source in SOURCES]
    rng.shuffle(claims)
    with accelerator.main_process_first():
        found = _probe(claims[: recipe.probed], recipe, out)
    pairs = list(_pairs(claims, found, rng))

    set_seed(recipe.seed)
    settings, network = starting_point(recipe.start_from)
    network.to(accelerator.device)
    optimizer = torch.optim.AdamW(trained_weights(network).values())
    vocabulary = load_vocabulary(settings.pretrained)
    ordinary = epoch_batches(corpus.train, vocabulary, LONGEST_MESSAGE, recipe.batch_pieces, rng)
    paired = _paired_batches(pairs, vocabulary, recipe.batch_pieces, rng) or ordinary
    parts_per_batch = sum(map(len, paired)) / len(paired)

    def loss_on(model: Any, number: int) -> Tensor:
        batches = paired if number % ORDINARY_EVERY else ordinary
        batch = collate(batches[number % len(batches)], vocabulary)
        inputs, targets = send_to_device(batch, accelerator.device)
        scores = model(**inputs)
        loss = classifier_loss(scores, **targets)
        if batches is not ordinary:
            logits = pool(scores.attention, scores.evidence, targets["content"][:, 0])
            loss += PAIRING_WEIGHT * (logits[::2] - logits[1::2]).square().sum()
        return loss / parts_per_batch

    batches = (recipe.max_steps or len(paired)) * accelerator.num_processes
    losses = optimise(accelerator, network, optimizer, loss_on, batches, recipe, pairs, out)
    if accelerator.is_main_process:
        texts = [(example.text, paraphrase) for example, paraphrase in pairs]
        ngrams = fit_ngrams(vocabulary, corpus.train, recipe.seed, texts)
        ngrams += kept_ngrams(recipe.start_from, corpus.train)
        calibrate_and_save(network, ngrams, settings, corpus.dev, out)
    return losses


def _probe(examples: Sequence[Example], recipe: HardeningRecipe, out: Path) -> list[Record]:
    victim = Wording(Classifier.load(classifier_folder(recipe.start_from)))
    generator, entailment = load_generator(), Entailment()

    def strongest(example: Example) -> Record:
        search = Search(example.text, victim, Limits(seconds=math.inf))
        return search.run(generator, KeepMeaning(entailment), most_shown=1).to_dict()

    name = run_name(classifier_folder(recipe.start_from), [one.text for one in examples])
    path = out / f"probes-{name}.jsonl"
    return journalled(path, examples, strongest)


def _pairs(
    claims: Sequence[Example], found: Sequence[Record], rng: random.Random
) -> Iterator[Pair]:
    swaps = defaultdict(list)
    for example, probe in zip(claims, found, strict=False):
        for paraphrase in probe["paraphrases"]:
            yield example, paraphrase["text"]
            for edit in paraphrase["edits"]:
                swaps[edit["old"].lower()].append(edit["new"])
    for example in claims:
        words = ((*span, example.text[slice(*span)].lower()) for span in word_spans(example.text))
        edits = [
            Edit(start, end, word, rng.choice(swaps[word]))
            for start, end, word in words
            if word in swaps and rng.random() < SWAP_RATE
        ]
        if edits:
            yield example, apply(example.text, edits)


def _paired_batches(
    pairs: Sequence[Pair], vocabulary: Vocabulary, batch_pieces: int, rng: random.Random
) -> list[list[Message]]:
    """Make batches in which each text is followed by its paraphrase."""
    both = [
        [Part(cut(vocabulary, clean(text).text), example.label) for text in (example.text, other)]
        for example, other in pairs
    ]
    batches: list[list[Message]] = [[]]
    for one, other in sorted(both, key=lambda pair: len(pair[0].pieces)):
        if one.pieces.is_content.any() and len(one.pieces) <= LONGEST_PAIRED:
            if batches[-1] and (len(batches[-1]) + 2) * (len(one.pieces) + 4) > batch_pieces:
                batches.append([])
            batches[-1] += [[one], [other]]
    rng.shuffle(batches)
    return [batch for batch in batches if batch]
