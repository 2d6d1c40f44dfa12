"""The work that is timed. Each function loads its models and returns what is run on a text."""

import os
from typing import Any

from claimlight.checker import Checker
from claimlight.paths import shipped_classifier

from ..recipe import BERT_ENGLISH, pinned
from .timing import Work

PADDED_TO = 128
CAPTUMS_DEFAULT_STEPS = 50


def wording() -> Work:
    checker = Checker(library=False)
    return lambda text: checker.check(text).verdict


def whole_check() -> Work:
    checker = Checker(library=os.environ["CLAIMLIGHT_DATABASE_URL"])
    return lambda text: checker.check(text).verdict


def blog_recipe() -> Work:
    """Run a padded BERT with the attention vote. Its untrained head takes the same time."""
    import torch
    from transformers import AutoModelForSequenceClassification

    from claimlight.inference.networks import attention_votes
    from claimlight.inference.torch_loading import best_device, load_model, load_tokenizer

    base = pinned(BERT_ENGLISH)
    tokenizer = load_tokenizer(base)
    model = load_model(AutoModelForSequenceClassification, base, attn_implementation="eager")
    model.to(best_device())

    @torch.inference_mode()
    def work(text: str) -> Any:
        options = {"padding": "max_length", "truncation": True, "max_length": PADDED_TO}
        batch = tokenizer(text, return_tensors="pt", **options).to(model.device)
        read = model(**batch, output_attentions=True)
        votes = attention_votes(read.attentions, batch["attention_mask"])
        return read.logits.tolist(), votes.tolist()

    return work


def integrated_gradients() -> Work:
    from ..evaluation.attributions import Attributions

    ours = Attributions(shipped_classifier(), CAPTUMS_DEFAULT_STEPS)
    return lambda text: ours.integrated_gradients(ours.classifier.encode(text))
