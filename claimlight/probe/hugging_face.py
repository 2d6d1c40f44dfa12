"""Any Hugging Face sequence classifier, as a victim."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from claimlight.errors import InputError
from claimlight.inference.hub import refuse_newer_format
from claimlight.inference.torch_loading import best_device, quietly
from claimlight.probe.victims import Scores

TEXTS_PER_BATCH = 32


class HuggingFaceVictim:
    def __init__(self, name: str) -> None:
        try:
            with quietly():
                model, report = AutoModelForSequenceClassification.from_pretrained(
                    name, output_loading_info=True, trust_remote_code=False, dtype=torch.float32
                )
            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        # Each library under transformers has its own errors for a bad name or file.
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"cannot load {name} as a sequence classifier: {cause}") from error
        if report["missing_keys"]:
            raise InputError(f"{name} has no trained classification head")
        refuse_newer_format(name, model.config.to_dict())
        self._model = model.to(best_device())
        stated = self._tokenizer.model_max_length
        # A tokenizer that states no limit gives a huge number. RoBERTa reserves two positions.
        positions = getattr(model.config, "max_position_embeddings", 0)
        self._longest = (
            stated if stated < 10**6 else min(positions - 2, 512) if positions > 2 else 512
        )
        self.mask = self._tokenizer.mask_token or self._tokenizer.unk_token or ""

    @torch.inference_mode()
    def __call__(self, texts: list[str]) -> list[Scores]:
        config = self._model.config
        scores: list[Scores] = []
        # Some models, such as GPT-2, have no token to pad with.
        pads = None not in (self._tokenizer.pad_token_id, config.pad_token_id)
        size = TEXTS_PER_BATCH if pads else 1
        for start in range(0, len(texts), size):
            batch = self._tokenizer(
                texts[start : start + size],
                padding=pads,
                truncation=True,
                max_length=self._longest,
                return_tensors="pt",
            )
            logits = self._model(**batch.to(self._model.device)).logits.double()
            scores += map(self._labelled, logits)
        return scores

    def _labelled(self, logits: torch.Tensor) -> Scores:
        labels = [self._model.config.id2label[index] for index in range(len(logits))]
        if len(labels) == 1:
            labels, logits = [*labels, f"not {labels[0]}"], torch.cat([logits, 0 * logits])
        independent = self._model.config.problem_type == "multi_label_classification"
        probabilities = logits.sigmoid() if independent else logits.softmax(-1)
        return dict(zip(labels, probabilities.tolist(), strict=True))

    def reads_all_of(self, text: str) -> bool:
        return len(self._tokenizer(text, verbose=False)["input_ids"]) <= self._longest
