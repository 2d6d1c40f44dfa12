"""The bot's answers: to COVID-19 questions, and to an emergency."""

import json
from dataclasses import dataclass
from functools import cache

from claimlight.paths import shipped


@dataclass(frozen=True)
class Topic:
    """A topic's questions and answer, by language, and its source. `date_is` may be `consulted`."""

    name: str
    questions: dict[str, list[str]]
    answer: dict[str, str]
    publisher: str
    url: str
    date: str
    origin: str
    date_is: str = "published"


@cache
def topics() -> dict[str, Topic]:
    source = (shipped("data") / "answers" / "covid.jsonl").read_text(encoding="utf-8")
    rows = map(json.loads, source.splitlines())
    return {topic.name: topic for topic in (Topic(row.pop("topic"), **row) for row in rows)}
