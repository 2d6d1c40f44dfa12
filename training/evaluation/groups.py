"""How often the bot would speak unasked in a group, with your library: `claimlight eval groups`."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from claimlight.channels.groups import rumour_in
from claimlight.checker import Checker

from ..data.examples import Split
from ..data.sources import chatterbot, sms_spam
from .measures import SEED, Measure, share


def evaluate(checker: Checker, split: Split, limit: int, out: Path) -> Iterator[Measure]:
    out.mkdir(parents=True, exist_ok=True)
    with (out / f"{split}.jsonl").open("w", encoding="utf-8") as log:
        for name, source in {"English text messages": sms_spam, "Chinese chat": chatterbot}.items():
            texts = [one.text for one in source() if one.split == split and one.text.strip()]
            random.Random(SEED).shuffle(texts)
            checks = [checker.check(text) for text in tqdm(texts[:limit], "Checking", leave=False)]
            for check in filter(rumour_in, checks):
                print(json.dumps(check.to_dict(), ensure_ascii=False), file=log)
            yield share(f"{name}: answered unasked", [bool(rumour_in(one)) for one in checks])
