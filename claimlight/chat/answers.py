"""Answers to COVID-19 questions, matched by topic."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex

from claimlight.matching.embedder import Embedder
from claimlight.matching.index import Index
from claimlight.paths import shipped
from claimlight.text.terms import plain

LEAST_SIMILARITY = 0.66
# A question that does not name the subject must be nearer still.
LEAST_SIMILARITY_UNNAMED = 0.8
WORD_WEIGHT = 0.3
ANSWER_WEIGHT = 0.3
LONGEST_QUESTION = 300

_NAME = regex.compile(r"\b(?:covid|omicron)\b|新冠(?:病毒)?|奥密克戎")
_SUBJECT = regex.compile(
    r"\b(?:covid|omicron|pandemic|the virus|masks?|n95|isolat|quarantin|booster|antigen|pcr"
    r"|paxlovid|tested positive|lateral flow|rapid test|social distanc|variant|saniti[sz]er)"
    r"|新冠|奥密克戎|疫情|口罩|隔离|核酸|抗原|加强针|阳[了过性康]|二阳|密接"
    r"|mrna|pfizer|moderna|oximeter|两道杠|转阴|社交距离|无症状|血氧"
)
_OTHER_DISEASE = regex.compile(
    r"\b(?:measles|mmr|hpv|polio|rabies|tetanus|hepatitis|hiv|malaria|ebola|mpox|shingles|flu"
    r"|chickenpox|tuberculosis|norovirus|dengue|diabetes|cancer)\b"
    r"|麻疹|狂犬|破伤风|[甲乙]肝|艾滋|疟疾|猴痘|疱疹|水痘|结核|诺如|登革|手足口|流感|[甲乙]流|糖尿病|癌"
)


@dataclass(frozen=True)
class Topic:
    name: str
    answer: dict[str, str]
    publisher: str
    url: str
    date: str


class Answers:
    def __init__(self, embed: Embedder) -> None:
        source = (shipped("data") / "answers" / "covid.jsonl").read_text(encoding="utf-8")
        rows = [json.loads(line) for line in source.splitlines()]
        self.topics = {row["topic"]: _topic(row) for row in rows}
        asked = [(row["topic"], q) for row in rows for qs in row["questions"].values() for q in qs]
        self._asked_topics = np.array([name for name, _ in asked])
        self._embed = embed
        self._questions = Index(embed, [_unnamed(plain(text)) for _, text in asked], "answers")
        answers = [text for topic in self.topics.values() for text in topic.answer.values()]
        self._answers = Index(embed, [_unnamed(plain(text)) for text in answers], "answers")

    def find(self, question: str) -> Topic | None:
        """The topic that answers a question in plain spelling, if one is near enough."""
        if _OTHER_DISEASE.search(question) and not _NAME.search(question):
            return None
        query = _unnamed(question)
        (vector,) = self._embed([query])
        cosines, scores = self._questions.score(query, vector, WORD_WEIGHT)
        by_answer = self._answers.score(query, vector, WORD_WEIGHT)[1].reshape(len(self.topics), -1)
        # Two near questions are surer than one.
        by_question = [
            np.sort(scores[self._asked_topics == name])[-2:].mean() for name in self.topics
        ]
        best = list(self.topics)[np.argmax(by_question + ANSWER_WEIGHT * by_answer.max(1))]
        least = LEAST_SIMILARITY if is_about_covid(question) else LEAST_SIMILARITY_UNNAMED
        return self.topics[best] if cosines[self._asked_topics == best].max() >= least else None


def is_about_covid(question: str) -> bool:
    return bool(_SUBJECT.search(question))


def _unnamed(question: str) -> str:
    """The embedder is older than the disease, and its name would outweigh what is asked."""
    return _NAME.sub(lambda name: "the virus" if name[0].isascii() else "病毒", question)


def _topic(row: dict[str, Any]) -> Topic:
    return Topic(row["topic"], row["answer"], row["publisher"], row["url"], row["date"])
