"""Recognise a sentence that calls a claim false. Text is in plain spelling."""

import regex

from claimlight.text.framing import made_of

_FALSE = (
    r"(?:(?:just|simply|only|totally|completely|absolutely|all) )?(?:an? )?(?:\w+ )??"
    r"(?:myth|hoax|lie|rumou?r|misconception|fake news|false|untrue|nonsense|wives' tale)"
)
_IS_FALSE = rf"(?: is|'s|(?<=\bit)s)(?: (?!not?\b){_FALSE}|(?: not|n'?t) true)"
_ZH_IS_FALSE = (
    r"(?:(?:完全|纯粹|其实|根本|都|只|就)*(?<!不)(?:是|纯属|属于)(?:一?[个种])?"
    r"(?:谣言|谣传|假的|假消息|错的|错误的?|误区|误传|误解|骗人的|伪科学|无稽之谈|胡说)"
    r"|(?:根本|并|完全)?(?:不是真的|不属实|不可信|不靠谱|不对|没有?(?:任何)?科学(?:依据|根据|道理))"
    r"|早?已经?被?辟谣了?)"
)
_DEBUNKS = [
    regex.compile(pattern)
    for pattern in (
        rf"^(?:no,? )?it{_IS_FALSE} that (?P<claim>.+)",
        r"^(?:myth|hoax|false|fake(?: news)?|debunked|谣言|辟谣|假消息) ?[:!] ?(?P<claim>.+)",
        r"^it(?: is|'s) (?:wrong|false) to (?:say|claim|think) (?:that )?(?P<claim>.+)",
        r"^[\w ]{1,30} (?:wrongly|falsely|mistakenly) \w+ (?:that )?(?P<claim>.+)",
        r"^there(?: is|'s) no (?:\w+ )?(?:evidence|proof) that (?P<claim>.+)",
        r"^(?:don'?t|do not) believe(?: [^,;]{1,30}?)?? that (?P<claim>.+)",
        r"^(?:the |that |this )?(?:old )?(?:idea|claim|story|rumou?r|message|belief|thing|post)"
        rf" (?:that|about|saying|claiming|telling \w+) (?P<claim>[^,;]+){_IS_FALSE}\b(?P<rest>.*)",
        rf"^[\"“'](?P<claim>.+)[\"”']{_IS_FALSE}\b(?P<rest>.*)",
        r"^(?:别再?|不要再?)相?信(?P<claim>[^,]{4,}?)(?:的(?:说法|谣言|传言))?了?(?P<rest>,.*)?$",
        r"^(?:目前)?没有(?:任何|科学)?证据(?:表明|证明|显示)(?P<claim>.+)",
        r"^(?:所谓的?|说)?[\"“「]?(?P<claim>[^,]{4,}?)[\"”」]?(?:(?:的|这个|这种)(?:说法|传言|消息))?"
        rf"{_ZH_IS_FALSE}(?P<rest>,.*)?$",
    )
]
# 气候变化是假的 denies no statement: with a mere topic as its subject, it is a claim itself.
_ZH_TOPIC = regex.compile(r"(?=.*\p{Han})(?!.*(?:[能会可致治防是让使就]|有[毒害]))")

_DENIAL_WORDS = made_of(
    r"""
    it it'?s that that'?s this they there there'?s which is are was a an the just simply really
    actually total(?:ly)? complete(?:ly)? absolutely all at of for course but and so no nope not
    never \w+n'?t do does can cannot will true false fake news wrong myth hoax lie rumou?r nonsense
    rubbish untrue debunked been has have evidence proof work believe case doctors experts
    scientists studies say show found link old please fall sorry in fact turns out
    """,
    """
    这那是都纯属完全根本其实并不没有科学依据证道理谣言假的错误对真信别传用已经被辟了
    说法种个早就际上专家但可啊啦哦大再千万要相消息效区骗人只事回儿样
    """,
)
_NEGATIVE = regex.compile(
    r"\b(?:no|nope|not|never|cannot|(?:is|are|was|do|does|ca|wo)n'?t|false|fake|wrong|myth|hoax|lie"
    r"|rumou?r|nonsense|rubbish|untrue|debunked)\b|[不没别谣假错误骗]"
)
_REFUTING = regex.compile(
    r"\b(?:false|fake|wrong|myth|hoax|lie|rumou?r|nonsense|rubbish|untrue|debunked)\b"
    r"|(?:not|n'?t) (?:true|the case|work)|\bno (?:\w+ )?(?:evidence|proof|link|effect)|^no(?:pe)?$"
    r"|\b(?:it|they) (?:\w+ )?(?:do|does|can?|wo|will|is|are) ?(?:not|n'?t)$"
    r"|(?:^|, ?)(?:please )?(?:don'?t|do not) (?:believe|fall for) (?:it|this|that)"
    r"|谣[言传]|假的|假消息|错的|错误|误[区传]|骗人|辟了?谣|不是(?:真的|这样)|不属实|不对|不可信"
    r"|没有?(?:科学)?(?:依据|根据|道理|证据|用|效)|(?:别|不要)再?相?信|^(?:其实)?并?不[能会是]的?$"
)
# Made of the same words, but said by someone who stands by the claim, or only wonders.
_INSISTING = regex.compile(
    r"(?:not?|n'?t|never) (?:an? |just a |been )?"
    r"(?:myth|hoax|lie|rumou?r|fake|false|wrong|debunked)|believe (?:it|this) or"
    r"|(?:doctors|experts|scientists|studies|they) (?:all )?(?:lie|are wrong)"
    r"|^is (?:it|that|this)|true or|\?|[不没]是?[谣假错骗]|别不信|信(?:专家|科学)|专家.{0,3}[骗错]"
    r"|真的?假|对不对|是不是"
)
_CONTRADICTING = regex.compile(
    r"\b(?:false|wrong|untrue|(?:not|n'?t) true)\b|[假错]的|不是真的|不对"
)


def is_negative(text: str) -> bool:
    return bool(_NEGATIVE.search(text))


def refutes(text: str) -> bool:
    """Whether a text says that what came before it is false."""
    text = text.strip(" .!。")
    return bool(_REFUTING.search(text)) and not _INSISTING.search(text)


def is_bare_denial(text: str) -> bool:
    """Like "no, that's a myth": it refutes something, and does not say what."""
    return bool(_DENIAL_WORDS.fullmatch(text.strip(" .!。"))) and refutes(text)


def reverses(denial: str, before: str) -> bool:
    """After "X does not work", a "that's a myth" repeats the denial; "that's false" undoes it."""
    return not is_negative(before) or bool(_CONTRADICTING.search(denial))


def find_debunk(sentence: str) -> tuple[str, str] | None:
    """The claim that a sentence quotes and calls false, and what follows that."""
    for pattern in _DEBUNKS:
        found = pattern.match(sentence)
        if found and not _ZH_TOPIC.match(found["claim"]):
            return found["claim"], found.groupdict().get("rest") or ""
    return None
