"""Put the four parts of an attack together: victim, generator, constraints and search."""

import warnings
from os import PathLike, fspath

from claimlight.parts import Parts
from claimlight.probe.constraints import Constraints, KeepMeaning, Unconstrained
from claimlight.probe.limits import Limits
from claimlight.probe.search import Search
from claimlight.probe.victims import Victim
from claimlight.results import Probe
from claimlight.text.language import detect_language
from claimlight.text.validation import find_obstacle


def attack(
    text: str,
    victim: Victim | str | PathLike[str],
    parts: Parts,
    generator: str | None,
    constrained: bool,
    limits: Limits,
) -> Probe:
    if not callable(victim):
        from claimlight.probe.hugging_face import HuggingFaceVictim

        victim = HuggingFaceVictim(fspath(victim))
        if not victim.reads_all_of(text):
            warnings.warn("the model reads only the beginning of this text", stacklevel=3)
    # Only the constraints need to know the language.
    if obstacle := find_obstacle(text, detect_language(text) if constrained else "en"):
        unsearched = Search(text, victim, limits)
        return Probe(
            text, unsearched.label, unsearched.probability, "inconclusive", 1, (), obstacle
        )
    generate = parts.generator(generator)
    constraints: Constraints = KeepMeaning(parts.entailment()) if constrained else Unconstrained()
    return Search(text, victim, limits).run(generate, constraints)
