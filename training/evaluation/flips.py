"""What hardening is judged by: flips under a fresh attack, and F1. `claimlight eval flips`"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from sklearn.metrics import f1_score
from tqdm import tqdm

from claimlight.paths import shipped_classifier
from claimlight.probe.constraints import Entailment, KeepMeaning
from claimlight.probe.generators import load_generator
from claimlight.probe.limits import Limits
from claimlight.probe.search import Search
from claimlight.probe.victims import Wording
from claimlight.wording.classifier import Classifier

from ..data.examples import Example
from .journal import Record, journalled, run_name
from .measures import Measure, share
from .samples import POST_SOURCES, as_tested, messages

AVERAGES = {"en": "weighted", "zh": "macro"}
# A few synonyms hardly ever move a surer score across the middle, and attacks are slow.
SUREST_ATTACKED = 0.9


def evaluate(
    folder: Path | None, examples: Sequence[Example], limit: int, out: Path
) -> Iterator[Measure]:
    classifier = Classifier.load(folder or shipped_classifier())
    generator, entailment = load_generator(), Entailment()

    def attack(text: str) -> Record:
        search = Search(text, Wording(classifier), Limits(seconds=math.inf))
        if search.probability > SUREST_ATTACKED:
            return {"outcome": "not attacked"}
        return search.run(generator, KeepMeaning(entailment), most_shown=0).to_dict()

    for language, texts in messages(examples, limit).items():
        probes = journalled(out / f"{language}-{run_name(folder, texts)}.jsonl", texts, attack)
        yield share(f"{language}: flipped", [probe["outcome"] == "flipped" for probe in probes])
        posts = [example for example in examples if example.source == POST_SOURCES[language]]
        scores = (classifier.read(as_tested(post)) for post in tqdm(posts, leave=False))
        leans = [scored.fake_probability >= 0.5 for scored in scores]
        f1 = f1_score([post.label == "fake" for post in posts], leans, average=AVERAGES[language])
        yield Measure(f"{language}: {AVERAGES[language]} F1", 100 * f1, len(posts))
