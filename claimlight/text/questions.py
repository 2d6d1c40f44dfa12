"""Recognise questions. Text is in plain spelling."""

import regex

_OPEN = regex.compile(
    r"^(?:so |and |hi,? )?(?:what|what's|whats|how|why|when|where|who|which)\b"
    r"(?:[^,]*\?$| (?:is|are|do|does|did|can|should|will|to|long|many|much|often|soon|happens)\b)"
    r"|(?<![没不别])(?:什么|啥|怎么|怎样|如何|多久|多少|多长|哪|几[天针次])(?!都|也).*\?$"
    r"|(?:怎么办|是什么|有哪些|多久|怎么回事)\W*$"
)
_YES_OR_NO = regex.compile(
    r"^(?:so )?(?:does|did|can|could|is|are|was|were|will|should|do(?! not| your))\b"
    r"|[吗么呢]\W*$|是否|(\p{Han})[不没]\1|\?$"
)
_TERSE = regex.compile(
    r"\b(?:what|how|which|who|when|where|why|vs|versus|tips|advice|ways to|is (?:it|that|the)"
    r"|(?:should|can|do) i|symptoms|side effects)\b"
    r"|什么|啥|怎[么样]|如何|多[久少长大]|哪|几[天针次]|还是|区别|症状$"
)
LONGEST_TERSE = 90


def is_question(sentence: str) -> bool:
    if sentence.endswith((".", "。", "!")):
        return False
    return bool(_OPEN.search(sentence) or _YES_OR_NO.search(sentence))


def may_be_question(sentence: str) -> bool:
    """Also what is typed as into a search box: short, unpunctuated and with an asking word."""
    is_terse = len(sentence.encode()) <= LONGEST_TERSE and not sentence.endswith((".", "。", "!"))
    return is_question(sentence) or (is_terse and bool(_TERSE.search(sentence)))
