"""The real messages on which the whole Checker is measured, and its thresholds are fitted."""

import random
from collections import Counter
from dataclasses import dataclass, replace

from claimlight.library.entry import FactCheck

from ..data.examples import letters
from ..evaluation.measures import SEED
from .corpus import Corpus
from .sources import Post

# One rumour was posted 28 times, and should not count for as much.
MOST_POSTS_OF_A_CLAIM = 3
TRIMMED_TO, SHORTEST_TRIMMED = 0.6, 40

POSTS = {
    "clan": "CLAN posts",
    "checkthat": "CheckThat! tweets",
    "checked": "Weibo posts, claim reworded",
    "checked-verbatim": "Weibo posts, claim verbatim",
    "cofacts-same-reply": "LINE forwards, against another with the same reply",
    "cofacts": "LINE forwards, against a model-written claim",
    "weibo": "Weibo posts, against a model-written claim",
}
SPREADERS = {"factgpt-passes": "Tweets that spread a claim"}
REFUTERS = {
    "factgpt-refutes": "Tweets that refute a claim",
    "hrde-refutes": "Chinese debunking articles",
    "cofacts-reply": "Cofacts' debunking replies",
}
TRIMMED = {"trimmed": "The first 60% of an answered message"}


@dataclass(frozen=True)
class Trial:
    """One language's posts, by group, and the library with and without what they are about."""

    corpus: Corpus
    language: str
    split: str
    groups: dict[str, list[Post]]

    @classmethod
    def of(cls, corpus: Corpus, language: str, split: str, limit: int | None) -> "Trial":
        posts = [one for one in corpus.posts if (one.language, one.split) == (language, split)]
        library = corpus.libraries[language]
        posts += _trimmed(library, split)
        random.Random(SEED).shuffle(posts)
        groups: dict[str, list[Post]] = {
            name: [] for name in POSTS | SPREADERS | REFUTERS | TRIMMED
        }
        seen: Counter[tuple] = Counter()
        for post in posts:
            group, claim = _group(post, library), post.entries
            seen[group, claim] += 1
            if group in groups and post.entries and seen[group, claim] <= MOST_POSTS_OF_A_CLAIM:
                groups[group].append(post)
        return cls(
            corpus, language, split, {name: own[:limit] for name, own in groups.items() if own}
        )

    def posts(self, is_whole: bool) -> list[Post]:
        return [
            one for name, own in self.groups.items() if is_whole or name in POSTS for one in own
        ]

    def entries(self, is_whole: bool) -> list[FactCheck]:
        library = self.corpus.libraries[self.language]
        posts = (one for one in self.corpus.posts if one.split == self.split)
        gone = set() if is_whole else {entry for one in posts for entry in self.corpus.about(one)}
        claims = {letters(library[entry].claim) for entry in gone & library.keys()} - {""}
        return [
            entry
            for id, entry in library.items()
            if id not in gone and not (claims and letters(entry.claim) in claims)
        ]


def _group(post: Post, library: dict[str, FactCheck]) -> str:
    if post.source in {"factgpt", "hrde"}:
        return f"{post.source}-{post.side}"
    if post.source == "checked" and letters(library[post.entries[0]].claim) in letters(post.text):
        return "checked-verbatim"
    return post.source


def _trimmed(library: dict[str, FactCheck], split: str) -> list[Post]:
    messages = [
        Post(f"trimmed:{id}", one.claim[: int(TRIMMED_TO * len(one.claim))], "zh", "test", (id,))
        for id, one in library.items()
        if id.startswith("cofacts-message") and len(letters(one.claim)) >= SHORTEST_TRIMMED
    ]
    return (
        messages[::8] if split == "test" else [replace(one, split="dev") for one in messages[4::8]]
    )
