"""Measure what the bot takes a message for: `claimlight eval intents`."""

from collections.abc import Iterator

from claimlight.chat.intents import IntentModel

from ..data.statements import unseen_statements
from ..intents.examples import emergencies, questions, real_posts
from .measures import Measure, share

POSTS_PER_SOURCE = 200


def evaluate_questions(model: IntentModel, split: str) -> Iterator[Measure]:
    for name, asked in questions(split).items():
        fitting, unfitting, answered, unasked = [], [], [], []
        for text, topics in asked:
            intent = model.read(text)
            topic = "emergency" if intent.name == "emergency" else intent.topic
            unasked.append(intent.name == "claim")
            if topics:
                fitting.append(topic in topics)
                unfitting.append(bool(topic) and topic not in topics)
            else:
                answered.append(bool(topic))
        yield share(f"{name}: given a fitting answer", fitting)
        yield share(f"{name}: given another topic's answer", unfitting)
        yield share(f"{name} with no topic: answered", answered)
        yield share(f"{name}: checked as a claim", unasked)


def evaluate(model: IntentModel, split: str) -> Iterator[Measure]:
    groups = {
        "Emergencies": [one.text for one in emergencies(split) if one.intents],
        "Near misses": [one.text for one in emergencies(split) if not one.intents],
        "Statements and chat": [row.text for row in unseen_statements(split)],
        "Real posts": real_posts(split, POSTS_PER_SOURCE),
    }
    for name, texts in groups.items():
        intents = [model.read(text).name for text in texts]
        yield share(f"{name}: told to get care", [one == "emergency" for one in intents])
        if name in ("Statements and chat", "Real posts"):
            yield share(f"{name}: taken for a question", [one == "question" for one in intents])
    yield from evaluate_questions(model, split)
