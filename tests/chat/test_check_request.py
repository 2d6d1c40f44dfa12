import pytest

from claimlight.chat.check_request import claim_in


@pytest.mark.parametrize(
    "template",
    [
        "is this fake: {}",
        "Is this true? {}",
        "is this fake {}",
        'Is this real "{}"',
        "Hi, can you check this for me: {}",
        "Can you tell me if this is true - {}",
        "fact check:\n{}",
        "True or false: {}",
        "Is it true that {}",
        "My aunt sent me this on WhatsApp, is it legit? {}",
        "{}, is this true?",
        "{} is that real or fake",
        "{}\n\nIs this fake news??",
    ],
)
def test_an_english_request_is_not_part_of_the_claim(template):
    assert claim_in(template.format("Vinegar cures asthma")) == "Vinegar cures asthma"


@pytest.mark.parametrize(
    "template",
    [
        "这是真的吗：{}",
        "这是假的吗？{}",
        "這是謠言嗎：「{}」",
        "帮我查一下：{}",
        "帮我看看这条消息是不是真的，{}",
        "请问{}是真的吗？",
        "{}，真的假的",
        "{}，这是谣言吗？",
    ],
)
def test_a_chinese_request_is_not_part_of_the_claim(template):
    assert claim_in(template.format("喝醋能治哮喘")) == "喝醋能治哮喘"


@pytest.mark.parametrize(
    "message",
    [
        "Check your tyres before a long drive",
        "This is fake news spread by the drug companies",
        "Is this vaccine safe for children?",
        "Hello everyone, vinegar cures asthma",
        "检查发现自来水有毒",
        "看手机会导致失明",
        "is this true?",
    ],
)
def test_other_messages_stay_whole(message):
    assert claim_in(message) == message
