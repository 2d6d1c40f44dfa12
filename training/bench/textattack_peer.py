"""TextAttack's BERT-Attack, as a program for TextAttack's own environment.

It reads a text from standard input, asks the other end of the pipes for every score, and ends by
saying whether the label changed. So its victim is the very one that claimlight attacks.
"""

import json
import os
import sys
from types import SimpleNamespace
from typing import Any

import nltk.corpus
import numpy as np

# On first import TextAttack downloads and reads word lists, which this attack does not use.
nltk.download = lambda *arguments, **options: True
nltk.corpus.stopwords = SimpleNamespace(words=lambda language: [])
from textattack import Attack
from textattack.attack_results import SuccessfulAttackResult
from textattack.constraints.overlap import MaxWordsPerturbed
from textattack.constraints.pre_transformation import RepeatModification
from textattack.goal_functions import UntargetedClassification
from textattack.models.wrappers import ModelWrapper
from textattack.search_methods import GreedyWordSwapWIR
from textattack.transformations import WordSwapMaskedLM


class Piped(ModelWrapper):
    model = None

    def __init__(self) -> None:
        # Libraries print to standard output, so the pipe gets a descriptor of its own.
        self._pipe = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)

    def ask(self, **message: Any) -> Any:
        print(json.dumps(message), file=self._pipe, flush=True)
        return json.loads(sys.stdin.readline() or sys.exit())

    def __call__(self, texts: list[str]) -> Any:
        return np.array(self.ask(score=texts))


def main(generator: str, budget: str, share: str, candidates: str) -> None:
    victim, flipped = Piped(), None
    attack = Attack(
        UntargetedClassification(victim, query_budget=int(budget)),
        [RepeatModification(), MaxWordsPerturbed(max_percent=float(share))],
        WordSwapMaskedLM("bert-attack", generator, max_candidates=int(candidates)),
        GreedyWordSwapWIR(wir_method="unk"),
    )
    while True:
        text, label = victim.ask(flipped=flipped)
        attack.clear_cache()
        flipped = isinstance(attack.attack(text, label), SuccessfulAttackResult)


if __name__ == "__main__":
    main(*sys.argv[1:])
