"""Reword a fact-check's claim, to find what a reader could send and not get its answer."""

from dataclasses import dataclass

from claimlight.library.entry import FactCheck
from claimlight.services.bundle import Services

MOST_PROBED = 3


@dataclass(frozen=True)
class Rewording:
    text: str
    is_missed: bool


def rewordings_of(entry: FactCheck, services: Services) -> list[Rewording]:
    """The hardest that the probe finds. Another entry's equal verdict is no miss."""
    found = {}
    for wording in entry.all_wordings[:MOST_PROBED]:
        probe = services.prober.probe(wording)
        for one in probe.paraphrases:
            found[one.text] = one.basis != "fact_check" or one.verdict != probe.verdict
    return [Rewording(*one) for one in found.items() if one[0] not in entry.all_wordings]
