"""The texts on which several of the measures are taken."""

import random
from collections.abc import Iterator, Sequence

import regex

from claimlight.text.cleaning import clean

from ..data.examples import Example
from .measures import SEED

CHAT_SOURCES = ("sms_spam", "clinc150", "chatterbot", "smp2017")
POST_SOURCES = {"en": "constraint", "zh": "weibo21"}
FEWEST_WORDS, FEWEST_CHARACTERS = 8, 15

_LINKS_HANDLES_AND_SIGNS = regex.compile(r"https?://\S+|@\w+|#")


def as_tested(post: Example) -> str:
    if post.source != "constraint":
        return post.text
    return _LINKS_HANDLES_AND_SIGNS.sub("", post.text).strip() or "?"


def joined_messages(posts: Sequence[Example], count: int) -> Iterator[tuple[str, range]]:
    """One fake post among two real ones, and where it is."""
    rng = random.Random(SEED)
    fakes = [as_tested(post) for post in posts if post.label == "fake"]
    reals = [as_tested(post) for post in posts if post.label != "fake"]
    for index in range(count if fakes and len(reals) > 1 else 0):
        parts, place, fake = rng.sample(reals, 2), rng.randrange(3), fakes[index % len(fakes)]
        parts.insert(place, fake)
        start = sum(len(part) + 1 for part in parts[:place])
        yield " ".join(parts), range(start, start + len(fake))


def messages(examples: Sequence[Example], limit: int) -> dict[str, list[str]]:
    """For each language, posts drawn at random from those that are long enough to rephrase."""
    shuffled = random.Random(SEED).sample(examples, len(examples))
    return {
        language: [one.text for one in shuffled if one.source == source and _is_long(one)][:limit]
        for language, source in POST_SOURCES.items()
    }


def _is_long(example: Example) -> bool:
    text = clean(example.text).text
    if example.language == "zh":
        return len(regex.findall(r"\p{Han}", text)) >= FEWEST_CHARACTERS
    return len(text.split()) >= FEWEST_WORDS
