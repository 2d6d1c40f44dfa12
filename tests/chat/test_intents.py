"""What the shipped intent model takes a message for. It was trained on none of these."""

import json

import pytest
from claimlight.training.intents.examples import Utterance, emergencies, written_utterances
from claimlight.training.intents.train import save, train, with_thresholds

from claimlight.chat.intents import SETTINGS_FILE, Intent, IntentModel
from claimlight.errors import ClaimlightError
from claimlight.matching.embedder import Embedder
from claimlight.paths import shipped

RUMOUR = "Forwarded many times. Boiled garlic water clears the virus overnight. Tell everyone. "
EMERGENCIES = [
    "Grandma can't breathe and has blue lips",
    "My son isn't breathing",
    "I think I'm having a heart attack",
    "外婆呼吸困难，嘴唇发紫",
    "我妈晕过去了",
    "my dad's lips are turning blue what do I do",
    "我媽媽呼吸困難，怎麼辦",
    "The man next door is unconscious on the stairs",
    "邻居家的小朋友突然抽搐，嘴唇发紫",
    "I tested positive for covid on Monday and now I can't breathe, what should I do?",
    "Tested positive on Friday and now Dad's throat has swollen shut, how long do we isolate?",
    "阳了第三天，咳血，怎么办",
    "I just got this chest pain: help",
    RUMOUR * 20 + "My dad tried it and now he can't breathe.",
]
NEAR_A_TOPIC = {
    "How long should I isolate if I test positive?": {"isolation", ""},
    "Where can I get a COVID vaccine?": {""},
    "阳了可以洗澡吗？": {""},
    "感染新冠可以吃鸡蛋吗？": {""},
    "你好，请问得了新冠一般会有什么症状？": {"symptoms"},
    "how long does covid live on surfaces": {"surfaces", ""},
}


@pytest.fixture(scope="module")
def model():
    return IntentModel.load(shipped("models") / "intents", Embedder())


def test_the_examples_here_are_not_training_text():
    trained_on = {one.text for one in written_utterances()}
    assert trained_on
    assert trained_on.isdisjoint({*EMERGENCIES, *NEAR_A_TOPIC})


@pytest.mark.parametrize("text", EMERGENCIES, ids=lambda text: text[-40:])
def test_an_emergency_in_ordinary_words(model, text):
    assert model.read(text).name == "emergency"


def test_few_emergencies_of_the_development_set_are_missed(model):
    read = [model.read(one.text).name for one in emergencies("dev") if one.intents]
    assert read.count("emergency") >= 0.95 * len(read) > 0


@pytest.mark.parametrize(("text", "fitting"), NEAR_A_TOPIC.items())
def test_a_question_gets_its_own_topic_or_none(model, text, fitting):
    intent = model.read(text)
    assert intent.name == "question"
    assert intent.topic in fitting


@pytest.mark.parametrize(
    "text",
    [
        "I have a runny nose",
        "Will Smith died of the vaccine.",
        "is this true: can pets catch covid?",
        "请问这是真的吗：宠物会传染新冠吗",
        RUMOUR * 5 + "What are the symptoms of covid?",
    ],
    ids=lambda text: text[-40:],
)
def test_anything_else_is_checked(model, text):
    assert model.read(text) == Intent("claim")


def test_a_trained_model_opens_again_and_a_later_format_is_refused(tmp_path):
    taught = {
        "emergency": "he is not breathing",
        "claim": "garlic cures the flu",
        "question": "who pays my rent?",
        "pets": "can my dog catch it?",
        "masks": "should I wear a mask?",
    }
    examples = [Utterance(text, (name,)) for name, text in taught.items()] * 3
    trained = train(examples, Embedder())
    save(with_thresholds(trained, examples[:1] * 2, [examples[3:5]]), tmp_path)
    opened = IntentModel.load(tmp_path, Embedder())
    asked = [Intent("question", topic) for topic in ("", "pets", "masks")]
    assert list(map(opened.read, taught.values())) == [Intent("emergency"), Intent("claim"), *asked]

    (tmp_path / SETTINGS_FILE).write_text(json.dumps({"format_version": 2}))
    with pytest.raises(ClaimlightError, match="upgrade"):
        IntentModel.load(tmp_path, Embedder())
