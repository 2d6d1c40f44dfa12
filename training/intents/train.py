"""Train the intent model: `claimlight train intents`. It takes a few minutes on a CPU."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from claimlight.chat.intents import (
    FORMAT_VERSION,
    SETTINGS_FILE,
    Features,
    IntentModel,
    ngrams,
    parts,
)
from claimlight.inference.spec import WEIGHTS_FILE
from claimlight.matching.embedder import WIDTH, Embedder
from claimlight.text.normalising import normalise_for_search

from .examples import Utterance

FEWEST_TEXTS = 3
# It balances the words against the vector; chosen on the development questions.
IDF_DIVISOR = 5
EMERGENCIES_MISSED, WRONG_TOPICS = 0.02, 0.025


def train(utterances: Sequence[Utterance], embed: Embedder) -> IntentModel:
    """Fit three logistic regressions on the same features: emergency, question and topic."""
    texts = [one.text for one in utterances]
    counts = Counter(ngram for text in texts for ngram in ngrams(normalise_for_search(text)))
    known = sorted(ngram for ngram, count in counts.items() if count >= FEWEST_TEXTS)
    features = Features(embed, {ngram: column for column, ngram in enumerate(known)})
    starts = tqdm(range(0, len(texts), 256), "Embedding", leave=False)
    rows = vstack([features(texts[start : start + 256]) for start in starts], format="csr")

    intents = list(enumerate(one.intents for one in utterances))
    calm = [(row, name) for row, names in intents for name in names if name != "emergency"]
    asked = [(row, name) for row, name in calm if name not in ("claim", "chat")]
    heads = [
        _regression(rows, [(row, "emergency" in names) for row, names in intents]),
        _regression(rows, [(row, name not in ("claim", "chat")) for row, name in calm]),
        # The empty name sorts first.
        _regression(rows, [(row, "" if name == "question" else name) for row, name in asked], True),
    ]
    weights = np.vstack([head.coef_ for head in heads]).T.astype(np.float16).astype(np.float32)
    bias = np.concatenate([head.intercept_ for head in heads]).astype(np.float32)
    return IntentModel(features, weights, bias, heads[-1].classes_[1:].tolist(), {})


def _regression(
    rows: csr_array, labelled: Sequence[tuple[int, object]], favours_rare_words: bool = False
) -> LogisticRegression:
    chosen, labels = zip(*labelled, strict=True)
    own, scale = rows[list(chosen)], np.ones(rows.shape[1], dtype=np.float32)
    if favours_rare_words:
        texts_with = (own[:, WIDTH:] > 0).sum(0)
        scale[WIDTH:] = np.log((len(chosen) + 1) / (texts_with + 1)) / IDF_DIVISOR
    model = LogisticRegression(C=100, max_iter=1000).fit(own * scale, labels)
    model.coef_ *= scale
    return model


def with_thresholds(
    model: IntentModel,
    emergencies: Sequence[Utterance],
    question_sets: Iterable[Sequence[Utterance]],
) -> IntentModel:
    """Fit the model's thresholds.

    Each holds its error to the allowed share. Even odds always raise the alarm, and a topic needs
    at least those.
    """

    def least_fit(questions: Sequence[Utterance]) -> float:
        scored = [(model.score(*parts(one.text)), one.intents) for one in questions if one.intents]
        wrong = [scores.fit * (scores.topic not in fitting) for scores, fitting in scored]
        return float(np.quantile(wrong, 1 - WRONG_TOPICS))

    urgent = [model.score(*parts(one.text)).emergency for one in emergencies if one.intents]
    thresholds = {
        "emergency": min(np.quantile(urgent, EMERGENCIES_MISSED), 0.5),
        "topic": max(0.5, *map(least_fit, question_sets)),
    }
    return replace(model, thresholds={k: round(float(v), 3) for k, v in thresholds.items()})


def save(model: IntentModel, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    known = np.frombuffer("\n".join(model.features.columns).encode(), dtype=np.uint8)
    weights = np.ascontiguousarray(model.weights, dtype=np.float16)
    save_file({"weights": weights, "bias": model.bias, "ngrams": known}, folder / WEIGHTS_FILE)
    saved = {"format_version": FORMAT_VERSION, "thresholds": model.thresholds}
    settings = json.dumps(saved | {"topics": model.topics}, indent=2)
    (folder / SETTINGS_FILE).write_text(settings + "\n", encoding="utf-8")
