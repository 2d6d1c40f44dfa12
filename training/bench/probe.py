"""The probe beside TextAttack's BERT-Attack: the same victim, texts and budget."""

import json
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from claimlight.errors import ClaimlightError
from claimlight.inference.hub import model_folder
from claimlight.paths import shipped_classifier
from claimlight.probe.constraints import Unconstrained
from claimlight.probe.generators import load_generator
from claimlight.probe.limits import Limits
from claimlight.probe.search import Search
from claimlight.probe.victims import Wording
from claimlight.wording.classifier import Classifier

from ..recipe import BERT_ENGLISH, pinned
from .models import CLAIMS
from .texts import statements
from .timing import Comparison, Work, alternate, side

LIMITS = Limits(seconds=600)


def probe(repeats: int, python: Path) -> Iterator[Comparison]:
    with side("claimlight", _ours) as ours, side("TextAttack", partial(_theirs, python)) as theirs:
        alternate(ours, theirs, statements("en", CLAIMS)[:repeats])
        flips = sum(ours.results), sum(flipped for flipped, _ in theirs.results)
        note = f"flipped {flips[0]} and {flips[1]} of {len(ours.results)}"
        note += f"; TextAttack's own process holds {theirs.results[-1][1]} MB more"
        yield Comparison("An unconstrained probe", ours.timing(), theirs.timing(), note)


def _victim() -> Wording:
    return Wording(Classifier.load(shipped_classifier()))


def _ours() -> Work:
    victim, generator = _victim(), load_generator()
    search = partial(Search, victim=victim, limits=LIMITS)
    return lambda text: search(text).run(generator, Unconstrained()).outcome == "flipped"


def _theirs(python: Path) -> Work:
    victim, bert = _victim(), model_folder(pinned(BERT_ENGLISH))
    script = Path(__file__).with_name("textattack_peer.py")
    command = [python, "-P", script, bert, LIMITS.budget, LIMITS.share, LIMITS.top_k]
    pipe = subprocess.PIPE
    peer = psutil.Popen(list(map(str, command)), stdin=pipe, stdout=pipe, text=True)

    def answer(reply: Any = None) -> dict[str, Any]:
        if reply is not None:
            print(json.dumps(reply), file=peer.stdin, flush=True)
        if not (line := peer.stdout.readline()):
            raise ClaimlightError("TextAttack stopped; its message is above")
        return json.loads(line)

    def work(text: str) -> tuple[bool, int]:
        asked = answer([text, int(victim([text])[0]["fake"] < 0.5)])
        while "score" in asked:
            asked = answer([list(scores.values()) for scores in victim(asked["score"])])
        return asked["flipped"], peer.memory_info().rss // 2**20

    answer()
    return work
