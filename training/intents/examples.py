"""What the intent model learns from, and is measured on."""

import csv
import random
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from claimlight.chat.answers import topics
from claimlight.chat.intents import parts
from claimlight.library.datasets import dataset_files, read_dataset_table
from claimlight.library.store import starter_entries
from claimlight.paths import shipped
from claimlight.text.language import has_chinese

from ..data.examples import fingerprint, split_by_hash
from ..data.sources import chatterbot, sms_spam, written
from ..data.statements import statement_rows
from ..evaluation.measures import SEED
from ..matching.corpus import Corpus

POSTS_PER_SOURCE, CHAT, STATEMENTS = 1000, 1500, 2000
JOINTS = {False: (" ", ", ", " and ", " but now "), True: ("", "，", " ", "，现在")}
POST_SOURCES = "clan", "checkthat", "cofacts", "weibo", "checked"


class Utterance(NamedTuple):
    """A text with its intents.

    `intents` are `emergency`, `claim`, `chat` or `question`, or the topics that answer it. With
    none, it is only known to be no emergency.
    """

    text: str
    intents: tuple[str, ...]


def training_utterances() -> list[Utterance]:
    held_out = (
        one.text
        for split in ("dev", "test")
        for one in (*emergencies(split), *chain(*questions(split).values()))
    )
    taken = set(map(fingerprint, held_out))
    utterances = [*written_utterances(), *_not_asking()]
    unseen = [one for one in utterances if fingerprint(one.text) not in taken]
    return [*unseen, *_amid_other_words(unseen)]


def emergencies(split: str) -> list[Utterance]:
    rows = statement_rows(f"emergencies-{split}")
    return [Utterance(row.text, () if row.kind == "none" else ("emergency",)) for row in rows]


def questions(split: str) -> dict[str, list[Utterance]]:
    """Read each set of questions. One that no topic answers has no intents."""

    def asked(text: str, fitting: str) -> Utterance:
        return Utterance(text, () if fitting == "none" else tuple(fitting.split(",")))

    labels = {row.index: row.topics for row in statement_rows("cough")}
    return {
        "Model-written questions": [
            asked(row.text, row.topics) for row in statement_rows(f"questions-{split}")
        ],
        "COUGH's real questions": [
            asked(row["query"], labels[row["index"]])
            for row in read_dataset_table(*dataset_files("cough"))
            if split_by_hash(row["index"], dev=50, test=50) == split
        ],
    }


def real_posts(split: str, most: int) -> list[str]:
    """Draw up to `most` posts from each source."""
    posts = [post for post in Corpus.load().posts if post.split == split]
    random.Random(SEED).shuffle(posts)
    texts = ([post.text for post in posts if post.source == source] for source in POST_SOURCES)
    return [text for own in texts for text in own[:most]]


def written_utterances() -> Iterator[Utterance]:
    for path in sorted((shipped("data") / "intents").glob("*.tsv")):
        for row in read_dataset_table(path, sep="\t", quoting=csv.QUOTE_NONE):
            yield Utterance(row["text"], tuple(row["intent"].split(",")))
    for topic in topics().values():
        yield from (Utterance(text, (topic.name,)) for text in chain(*topic.questions.values()))


def _amid_other_words(utterances: Sequence[Utterance]) -> Iterator[Utterance]:
    """Join utterances in pairs.

    An emergency stays one inside a question or chat. Calm pairs are joined too, or else the joining
    would be the sign.
    """
    draw = random.Random(SEED)
    for is_chinese, joints in JOINTS.items():
        own = [one for one in utterances if one.intents and has_chinese(one.text) == is_chinese]
        urgent = [one.text for one in own if "emergency" in one.intents]
        calm = [one.text for one in own if not {"emergency", "claim"} & {*one.intents}]
        for texts, intents in [(urgent * 2, ("emergency",)), (draw.sample(calm, len(urgent)), ())]:
            for text in texts:
                both = draw.sample([text, draw.choice(calm)], 2)
                yield Utterance(both[0].rstrip(".?。？") + draw.choice(joints) + both[1], intents)


def _not_asking() -> Iterator[Utterance]:
    draw = random.Random(SEED)
    for post in real_posts("train", POSTS_PER_SOURCE):
        whole, *sentences = parts(post)
        yield Utterance(whole, ("claim",))
        # A sentence of a rumour may ask something, but is seldom a call for help.
        yield from (Utterance(sentence, ()) for sentence in sentences)
    statements = [text for entry in starter_entries() for text in entry.all_wordings]
    yield from (Utterance(text, ("claim",)) for text in draw.sample(statements, STATEMENTS))
    chat = [one for one in chain(sms_spam(), chatterbot(), written()) if one.label == "no_claim"]
    texts = [one.text for one in chat if one.split == "train"]
    yield from (Utterance(text, ("chat",)) for text in draw.sample(texts, CHAT))
