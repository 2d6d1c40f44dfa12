"""NLU components that find a message's intent, and never take a pasted claim for a command."""

import json
import os
import re
import unicodedata
from operator import itemgetter
from typing import Any

import requests
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.tokenizers.jieba_tokenizer import JiebaTokenizer
from rasa.nlu.tokenizers.tokenizer import Token
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

LONGEST_COMMAND = 100
INTENT_SECONDS = 10
EXAMPLES_FILE = "examples.json"
FALLBACK = {"name": "nlu_fallback", "confidence": 1.0}
POLITE_WORDS = {"please", "pls", "ok", "okay", "thanks", "so", "and", "请", "請", "问", "問", "那"}

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")


def words_of(text: str) -> list[str]:
    """Words, or characters for Chinese, so that nothing depends on how jieba cuts."""
    return _WORD.findall(re.sub("['’]", "", unicodedata.normalize("NFKC", text).lower()))


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_TOKENIZER, is_trainable=True)
class WordTokenizer(JiebaTokenizer):
    """jieba, without the white-space tokens that break Rasa's featurizers."""

    def tokenize(self, message: Message, attribute: str) -> list[Token]:
        return [token for token in super().tokenize(message, attribute) if token.text.strip()]


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class CommandGuard(GraphComponent):
    """Takes the likeliest command whose examples hold every word of the message, if any does.

    An intent model is confident that "Why the moon landing was faked" asks why. But a claim
    always has a subject, and so a word that no example of the command has.
    """

    def __init__(
        self, storage: ModelStorage, resource: Resource, examples: dict[str, list[list[str]]]
    ) -> None:
        self.storage, self.resource, self.examples = storage, resource, examples

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "CommandGuard":
        return cls(model_storage, resource, {})

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "CommandGuard":
        with model_storage.read_from(resource) as folder:
            return cls(model_storage, resource, json.loads((folder / EXAMPLES_FILE).read_text()))

    def train(self, training_data: TrainingData) -> Resource:
        for example in training_data.intent_examples:
            words = words_of(example.get("text"))
            self.examples.setdefault(example.get("intent"), []).append(words)
        with self.storage.write_to(self.resource) as folder:
            (folder / EXAMPLES_FILE).write_text(json.dumps(self.examples))
        return self.resource

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            ranking = message.get("intent_ranking") or []
            fitting = (one for one in ranking if self._fits(message.get("text"), one["name"]))
            message.set("intent", next(fitting, FALLBACK), add_to_output=True)
        return messages

    def _fits(self, text: str, intent: str) -> bool:
        words = words_of(text)
        if len(text) > LONGEST_COMMAND:
            return False
        if len(words) < 2:
            return words in self.examples[intent]
        return set(words) <= POLITE_WORDS.union(*self.examples[intent], *self.examples["greet"])


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class IntentReader(GraphComponent):
    """Asks claimlight's intent model about whatever is no command.

    That model shares the Checker's embedder, which cannot run in Rasa's environment.
    """

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "IntentReader":
        return cls()

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            if message.get("intent") == FALLBACK:
                text = (message.get("metadata") or {}).get("text") or message.get("text")
                name, topic = itemgetter("name", "topic")(self._read(text))
                message.set("intent", {"name": name, "confidence": 1.0}, add_to_output=True)
                entities = [{"entity": "topic", "value": topic}] if topic else []
                message.set("entities", entities, add_to_output=True)
        return messages

    def _read(self, text: str) -> dict[str, str]:
        with requests.Session() as session:
            # A proxy named in the environment must not see users' messages.
            session.trust_env = False
            url = os.environ["CLAIMLIGHT_ACTIONS_URL"] + "/intent"
            return session.post(url, json={"text": text}, timeout=INTENT_SECONDS).json()
