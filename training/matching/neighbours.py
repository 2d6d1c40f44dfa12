"""The entries that search offers for each training post. Most are its hardest negatives."""

import json

from tqdm import tqdm

from claimlight.inference.spec import digest
from claimlight.matching.embedder import Embedder
from claimlight.matching.message import Message
from claimlight.matching.search import EntryIndex
from claimlight.paths import cache_folder, replacing
from claimlight.text.words import Span

from .corpus import Corpus
from .sources import Post

NEIGHBOURS = 12
LONGEST_SEARCHED = 600

# By post and then by entry, the nearest first: the chunk that the entry is nearest to.
Neighbours = dict[str, dict[str, Span]]


def neighbours_of(corpus: Corpus, posts: list[Post]) -> Neighbours:
    """Search for each post's nearest entries. They are cached, as both models need them."""
    path = cache_folder("neighbours") / f"{digest(posts)}.json"
    if not path.exists():
        found, embed = {}, Embedder()
        for language, library in corpus.libraries.items():
            index = EntryIndex.of(embed, library.values())
            for post in tqdm([one for one in posts if one.language == language], "Searching"):
                nearest = index.nearest(Message(post.text[:LONGEST_SEARCHED]), NEIGHBOURS)
                found[post.id] = {one.entry.publisher: one.chunk for one in nearest}
        with replacing(path) as partial:
            partial.write_text(json.dumps(found))
    saved = json.loads(path.read_bytes())
    return {post: {entry: tuple(at) for entry, at in own.items()} for post, own in saved.items()}
