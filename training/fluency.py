"""How natural a Chinese text reads to a masked language model."""

import torch
from transformers import AutoModelForMaskedLM

from claimlight.hub import Pretrained
from claimlight.torch_loading import best_device, load_model, load_tokenizer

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
