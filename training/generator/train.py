"""Pre-train the paper's generator: `claimlight train generator --text FILE --out FOLDER`."""

import json
import math
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate.utils import set_seed
from pytorch_optimizer import Lamb
from torch import Tensor, nn
from tqdm import tqdm
from transformers import (
    AutoModelForMaskedLM,
    AutoTokenizer,
    BertConfig,
    BertForMaskedLM,
    DataCollatorForLanguageModeling,
)

from claimlight.errors import InputError
from claimlight.inference.spec import digest
from claimlight.inference.torch_loading import load_model, load_tokenizer
from claimlight.paths import replacing

from ..checkpoint import save_standard_folder
from ..loop import new_accelerator, optimise
from ..recipe import GeneratorRecipe, pinned
from .raw_text import lines_of
from .vocabulary import learn_vocabulary, piece_lengths

HELD_OUT_SHARE = 0.02
HELD_OUT_BATCHES = 6
LINES_AT_ONCE = 1000


class MaskedLoss(nn.Module):
    """Predicts only the masked pieces, which saves most of the output layer's work."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Tensor, labels: Tensor) -> Tensor:
        masked = labels >= 0
        hidden = self.model.bert(input_ids).last_hidden_state[masked]
        losses = nn.functional.cross_entropy(
            self.model.cls(hidden), labels[masked], reduction="sum"
        )
        return losses / masked.sum().clamp(min=1)


def train_generator(recipe: GeneratorRecipe, out: Path) -> list[float]:
    accelerator = new_accelerator(recipe)
    with accelerator.main_process_first():
        tokenizer, pieces = _prepare(recipe, out)
    set_seed(recipe.seed)
    network = MaskedLoss(_new_model(recipe, tokenizer)).eval().to(accelerator.device)
    optimizer = Lamb(network.parameters(), weight_decay=0.01)
    mask = DataCollatorForLanguageModeling(tokenizer)
    length = recipe.longest - 2
    first_held_out = len(pieces) - max(int(len(pieces) * HELD_OUT_SHARE), length)
    if first_held_out < length:
        raise InputError(f"the text has only {len(pieces)} pieces; it needs {2 * length} or more")

    def loss_on(model: Any, number: int, text: Any = pieces[:first_held_out]) -> Tensor:
        rng = np.random.default_rng([recipe.seed, number])
        starts = rng.integers(len(text) - length + 1, size=max(recipe.batch_pieces // length, 1))
        start, end = tokenizer.cls_token_id, tokenizer.sep_token_id
        rows = torch.tensor([[start, *text[at : at + length].tolist(), end] for at in starts])
        return model(*(one.to(accelerator.device) for one in mask.torch_mask_tokens(rows)))

    @torch.no_grad()
    def held_out_loss() -> float:
        torch.manual_seed(recipe.seed)
        losses = [loss_on(network, n, pieces[first_held_out:]) for n in range(HELD_OUT_BATCHES)]
        return round(float(torch.stack(losses).mean()), 3)

    before = held_out_loss()
    batches = (recipe.max_steps or 1) * accelerator.num_processes
    losses = optimise(
        accelerator, network, optimizer, loss_on, batches, recipe, pieces.filename.parent.name, out
    )
    if accelerator.is_main_process:
        save_standard_folder(network.model, tokenizer, recipe.longest, out)
        report = {
            "pieces_of_text": len(pieces),
            "vocabulary_size": len(tokenizer),
            "piece_lengths_percent": piece_lengths(tokenizer),
            "held_out_loss": {"before": before, "after": held_out_loss()},
        }
        (out / "report.json").write_text(json.dumps(report, indent=2) + "\n")
    return losses


def _prepare(recipe: GeneratorRecipe, out: Path) -> tuple[Any, Any]:
    """The tokenizer, and the text as piece ids in a mapped file. Both are kept for resuming."""
    next(lines_of(recipe.text), None)
    files = [
        (name, Path(name).stat().st_size, Path(name).stat().st_mtime_ns) for name in recipe.text
    ]
    folder = out / f"text-{digest(files, recipe.vocabulary_size, recipe.seed)}"
    if not (folder / "pieces.bin").exists():
        lines = tqdm(lines_of(recipe.text), "Learning the vocabulary", unit=" lines")
        tokenizer = learn_vocabulary(lines, recipe.vocabulary_size, recipe.seed)
        tokenizer.save_pretrained(folder)
        remaining = iter(tqdm(lines_of(recipe.text), "Cutting the text", unit=" lines"))
        with replacing(folder / "pieces.bin") as partial, partial.open("wb") as file:
            while some := list(islice(remaining, LINES_AT_ONCE)):
                rows = tokenizer(some, verbose=False)["input_ids"]
                np.concatenate([row[1:] for row in rows]).astype(np.int32).tofile(file)
    return AutoTokenizer.from_pretrained(folder), np.memmap(folder / "pieces.bin", np.int32, "r")


def _new_model(recipe: GeneratorRecipe, tokenizer: Any) -> Any:
    if recipe.start_from:
        return _from_existing(recipe.start_from, recipe.layers, tokenizer)
    config = BertConfig(
        vocab_size=len(tokenizer),
        num_hidden_layers=recipe.layers,
        hidden_size=recipe.width,
        intermediate_size=4 * recipe.width,
        num_attention_heads=math.gcd(max(recipe.width // 64, 1), recipe.width),
    )
    return BertForMaskedLM(config)


@torch.no_grad()
def _from_existing(name: str, layers: int, tokenizer: Any) -> Any:
    """Start from a BERT. Each new piece's vector is the mean of the old pieces that spell it."""
    base = pinned(name)
    model, old_tokenizer = load_model(AutoModelForMaskedLM, base), load_tokenizer(base)
    if model.config.model_type != "bert":
        raise InputError(f"{name} is not a BERT, so the generator cannot start from it")
    model.bert.encoder.layer = model.bert.encoder.layer[:layers]
    model.config.num_hidden_layers = len(model.bert.encoder.layer)
    pieces = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    spellings = old_tokenizer(pieces, add_special_tokens=False)["input_ids"]
    for special in tokenizer.all_special_tokens:
        spellings[pieces.index(special)] = [old_tokenizer.convert_tokens_to_ids(special)]
    old_vectors = model.get_input_embeddings().weight.clone()
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    vectors = [old_vectors[ids or [old_tokenizer.unk_token_id]].mean(0) for ids in spellings]
    model.get_input_embeddings().weight.copy_(torch.stack(vectors))
    model.cls.predictions.bias.zero_()
    model.get_output_embeddings().bias = model.cls.predictions.bias
    return model
