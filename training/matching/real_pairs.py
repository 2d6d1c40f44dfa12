"""Training pairs whose messages people wrote."""

import random
from collections.abc import Iterator
from dataclasses import replace

from claimlight.text.sentences import chunk_spans

from .corpus import Corpus
from .labels import Label, read_rows
from .neighbours import neighbours_of
from .pairs import Pair
from .sources import Post

# Its data set pairs a post with a claim that its words alone do not make, as under a picture.
PERHAPS = 0.5
TRUE_POSTS = 600


class RealPairs:
    """Pairs of real posts, without any entry that a development or test post is about."""

    def __init__(self, corpus: Corpus, negatives: int) -> None:
        self._corpus, held_out = corpus, corpus.held_out()
        entries = {id: one for own in corpus.libraries.values() for id, one in own.items()}
        self.claims = {id: one.claim for id, one in entries.items() if id not in held_out}
        posts = {one.id: one for one in corpus.posts if one.split == "train"}
        true = [one for one in posts.values() if one.source == "weibo-true"][:TRUE_POSTS]
        self._searched = [one for one in posts.values() if corpus.labels[one.id]] + true
        self._neighbours = neighbours_of(corpus, self._searched) if negatives else {}
        self._most_negatives = negatives
        self._written = [(posts[r["post"]], r) for r in read_rows("claims") if r["post"] in posts]
        self.labelled = [pair for post in posts.values() for pair in self._labelled(post)]
        for post, row in self._written:
            label = Label.of(row)
            self.labelled += [
                Pair.labelled(row["claim"], post.text, label),
                Pair(row["lookalike"], post.text, 0, focus=label.span),
            ]

    def epoch(self, rng: random.Random) -> Iterator[Pair]:
        for pair in self._drawn(rng):
            kind = "spreading" if pair.sides == ("passes",) else "objecting"
            yield replace(pair, kind=kind) if pair.sides else pair

    def _drawn(self, rng: random.Random) -> Iterator[Pair]:
        yield from self.labelled
        for post in self._searched:
            others = list(self._negatives(post))
            yield from rng.sample(others, min(self._most_negatives, len(others)))
        for post, row in rng.sample(self._written, len(self._written) // 3):
            if (label := Label.of(row)).side == "passes" and label.span:
                yield from _as_an_entry(post.text, row["claim"], row["lookalike"], label, rng)

    def _labelled(self, post: Post) -> Iterator[Pair]:
        labels, near = self._corpus.labels[post.id], self._neighbours.get(post.id, {})
        for entry in dict.fromkeys([*labels, *post.entries]):
            claim, label = self.claims.get(entry), labels.get(entry)
            if not claim:
                continue
            if label and (label.side != "other" or entry not in post.entries):
                yield Pair.labelled(claim, post.text, label, near.get(entry))
            elif label and entry in near:
                yield Pair(claim, post.text, PERHAPS, focus=near[entry])
            elif post.side == "other":
                yield Pair(claim, post.text, None, ("unclear",))
            elif post.side and not label:
                yield Pair(claim, post.text, 1, (post.side,))

    def _negatives(self, post: Post) -> Iterator[Pair]:
        """Pair a post with its neighbours, unless the library holds its rumour more than once."""
        if self._corpus.about(post) - {*post.entries}:
            return
        known = {*self._corpus.labels[post.id], *post.entries, post.id.replace(":", "-message:")}
        for entry, focus in self._neighbours.get(post.id, {}).items():
            if entry in self.claims and entry not in known:
                yield Pair(self.claims[entry], post.text, 0, focus=focus)


def _as_an_entry(
    text: str, claim: str, lookalike: str, label: Label, rng: random.Random
) -> Iterator[Pair]:
    """Make pairs in which a whole message is the claim, as in an editor's entry.

    Others ask about its claim, or forward most of it.
    """
    start, end = label.span or (0, len(text))
    if len(text[:end].encode()) < 240:
        yield Pair(text, claim, 1, ("passes",), None, ((0, len(claim)),))
        yield Pair(text, lookalike, 0)
        tail = (text[a:b] for a, b in chunk_spans(text) if a >= end and rng.random() < 0.7)
        copy = Pair.labelled(text, " ".join([text[:end], *tail]), replace(label, span=(start, end)))
        yield replace(copy, more=False)
