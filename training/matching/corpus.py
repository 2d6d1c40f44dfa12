"""Real posts, the libraries that they are checked against, and which entries each is about."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from claimlight.library.entry import FactCheck
from claimlight.library.store import Library

from ..data.examples import letters
from .labels import Label, read_rows
from .sources import READERS, Entry, Post

# Posts that open alike for so many letters are copies.
SAME_OPENING = 30


@dataclass(frozen=True)
class Corpus:
    """Posts, their labels, and a library for each language.

    An entry's publisher is its id. `labels` go by post, and then by entry.
    """

    libraries: dict[str, dict[str, FactCheck]]
    posts: list[Post]
    labels: dict[str, dict[str, Label]]

    @classmethod
    def load(cls) -> "Corpus":
        libraries: dict[str, dict[str, FactCheck]] = defaultdict(dict)
        posts = {}
        for language, readers in READERS.items():
            for one in (one for read in readers for one in read()):
                if isinstance(one, Entry):
                    libraries[language].setdefault(one.id, one.fact_check)
                else:
                    posts[one.id] = one
        labels: dict[str, dict[str, Label]] = defaultdict(dict)
        for row in read_rows("labels"):
            labels[row["post"]][row["entry"]] = Label.of(row)
        for row in read_rows("claims"):
            post, entry = posts[row["post"]], f"written:{row['post']}"
            if post.split != "train":
                claim = FactCheck(row["claim"], "false", "false", publisher=entry)
                libraries[post.language][entry], labels[post.id][entry] = claim, Label.of(row)
                for id in {post.id, post.id.replace(":", "-reply:")} & posts.keys():
                    posts[id] = replace(posts[id], entries=(entry,))
        whole = cls(dict(libraries), list(posts.values()), labels)
        return replace(whole, posts=whole._kept_apart())

    def about(self, post: Post) -> set[str]:
        """Return a post's own entries, and those that were labelled as the same claim."""
        labelled = {entry for entry, one in self.labels[post.id].items() if one.side != "other"}
        return labelled.union(post.entries if post.side != "other" else ())

    def held_out(self) -> set[str]:
        posts = (post for post in self.posts if post.split != "train")
        return {entry for post in posts for entry in self.about(post).union(post.entries)}

    def _kept_apart(self) -> list[Post]:
        """Drop the posts whose claim or opening also stands in a later split."""
        kept, taken = [], set[str]()
        for split in ("test", "dev", "train"):
            keys = {post: self._keys(post) for post in self.posts if post.split == split}
            own = [post for post in keys if not keys[post] & taken]
            kept += own
            taken = taken.union(*map(keys.__getitem__, own))
        return kept

    def _keys(self, post: Post) -> set[str]:
        library = self.libraries[post.language]
        claims = (library[entry].claim for entry in self.about(post).union(post.entries))
        keys = {letters(post.text[:200])[:SAME_OPENING], *(letters(one[:200]) for one in claims)}
        return keys - {""}


@contextmanager
def library_of(entries: Iterable[FactCheck]) -> Iterator[str]:
    """The URL of a temporary library that holds these alone."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        url = f"sqlite:///{scratch}/library.db"
        Library(url, starter=False).add(entries)
        yield url
