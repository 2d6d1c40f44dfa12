"""Real LINE forwards, with the verdicts of Cofacts' volunteers."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

from claimlight.library.datasets import dataset_files
from claimlight.text.scripts import simplified

from .examples import Split, fingerprint, letters, split_by_hash

SHINGLE = 8
# Of the shorter message's shingles.
SHARED_BY_COPIES = 0.3


@dataclass(frozen=True)
class Forward:
    """A forwarded message.

    `verdict` is RUMOR, NOT_RUMOR, OPINIONATED or NOT_ARTICLE, or empty if replies differ.
    """

    id: str
    text: str
    verdict: str
    split: Split


@cache
def forwards() -> list[Forward]:
    """Read the forwards. They are edited as they travel, so all versions share one split."""
    found: list[Forward] = []
    sizes: list[int] = []
    first_with: dict[str, int] = {}
    for number, line in enumerate(dataset_files("cofacts")[0].read_bytes().splitlines()):
        row = json.loads(line)
        verdicts = {reply["type"] for reply in row["replies"]}
        split = split_by_hash(fingerprint(row["text"]) or row["text"], dev=12, test=16)
        verdict = verdicts.pop() if len(verdicts) == 1 else ""
        forward, own = (
            Forward(f"cofacts:{number}", row["text"], verdict, split),
            _shingles(row["text"]),
        )
        shared = Counter(first_with[one] for one in sorted(own) if one in first_with)
        for earlier, count in shared.most_common(1):
            if count >= SHARED_BY_COPIES * min(len(own), sizes[earlier]):
                forward = replace(forward, split=found[earlier].split)
        first_with.update(dict.fromkeys(own - first_with.keys(), number))
        found.append(forward)
        sizes.append(len(own))
    return found


def _shingles(text: str) -> set[str]:
    spelled = simplified(letters(text))
    return {spelled[at : at + SHINGLE] for at in range(len(spelled) - SHINGLE + 1)}
