import pytest

from claimlight.chat.intents import describes_emergency
from claimlight.text.normalising import normalise_for_search


@pytest.mark.parametrize(
    ("message", "urgent"),
    [
        ("I have covid and I can't breathe", True),
        ("my dad's lips are turning blue what do I do", True),
        ("chest pain", True),
        ("我媽媽呼吸困難，怎麼辦", True),
        ("Grandma can't breathe and has blue lips", True),
        ("The man next door is unconscious on the stairs", True),
        ("邻居家的小朋友突然抽搐，嘴唇发紫", True),
        ("I have a runny nose", False),
    ],
)
def test_emergency_signs(message, urgent):
    assert describes_emergency(normalise_for_search(message)) == urgent
