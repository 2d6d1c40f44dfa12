"""Separate a request to check something ("is this fake: …") from the claim that it is about."""

import regex

_RATING = (
    r"(?:(?:really|actually|even|all) )?(?:an? )?(?:true|real|fake(?: news)?|false|legit|correct"
    r"|accurate|right|genuine|hoax|scam|rumou?r|myth|lie|misinformation)"
)
_RATINGS = rf"{_RATING}(?: or (?:not|{_RATING}))?"
_THIS = r"(?:this|that|it|the following)(?: (?:one|message|claim|news|story|post|text|info))?"
_OPENER = (
    r"(?:(?:hi|hello|hey)(?: there)?\W+)?(?:(?:please|pls|can you|could you|quick question)\W+)*"
)
_WHETHER = r"(?:tell me|check|see|do you know|i wonder) (?:if|whether)"
_ASK = rf"(?:{_WHETHER} {_THIS}(?: is|['’]s)|is {_THIS})"
_QUESTION = rf"(?:{_ASK} {_RATINGS}|{_RATING} or (?:not|{_RATING}))"
_COMMAND = rf"(?:fact[- ]?check|check|verify)(?: {_THIS})?(?: (?:for me|please))*"
_RECEIVED = (
    r"(?:i (?:just )?(?:got|received|saw)|[\w ]{1,20} (?:sent|forwarded)(?: me)?) this[\w ]{0,25}"
)

_ZH_RATING = (
    r"(?:是不是(?:真的?|假的?|[谣謠]言|假新[闻聞]|假消息)|是真(?:的)?[还還]?是假的?|真的假的"
    r"|是(?:真的|假的|[谣謠]言|假新[闻聞]|假消息)[吗嗎么麼嘛]|(?:真的|可信|[属屬][实實]|靠[谱譜]|[对對])[吗嗎]"
    r"|是否[属屬][实實])[啊呀呢]?"
)
_ZH_THIS = r"(?:[这這]|以下|下面)[个個条條则則]?(?:消息|[说說]法|新[闻聞]|信息|[讯訊]息|事)?"
_ZH_OPENER = r"(?:[你您]好\W*)?(?:[请請][问問]|[请請]|麻[烦煩]你?)?\W*"
_ZH_VERB = r"(?:核查|核[实實]|查[证證]|[验驗][证證]|[检檢]查|查一?查|看一?看|查|看)"
_ZH_COMMAND = rf"(?:[帮幫](?:我|忙))?{_ZH_VERB}(?:一?下)?"

_PAUSE = r"[\s:：,，?？!！.。—–-]"
_BEFORE = regex.compile(
    rf"\s*(?:{_OPENER}(?:{_RECEIVED}\W+)?(?:{_QUESTION}(?: that\b|\s*[:：?？,\n—–-]|\s(?=[\"“]))"
    rf"|{_COMMAND}\s*[:：?？\n]|{_RECEIVED}[:：]|is (?:this|it) (?:true|fake)\s)"
    rf"|{_ZH_OPENER}(?:(?:{_ZH_COMMAND}\W?)?(?:{_ZH_THIS}{_ZH_RATING}|{_ZH_RATING}(?={_PAUSE}))"
    rf"|{_ZH_COMMAND}(?:{_ZH_THIS})?\s*[:：\n]|(?<=[请請][问問]\W*)))"
    rf"{_PAUSE}*",
    regex.IGNORECASE,
)
_AFTER = regex.compile(
    rf"(?r)(?:(?:[,—–-]\s*|(?<=[.!?\"”\n])\s*|\s(?=is )){_OPENER}(?:{_QUESTION}|{_COMMAND}(?=\?))"
    rf"|[,，\s]*(?:[请請][问問])?(?:{_ZH_THIS})?{_ZH_RATING})[\s?？!！.。]*\Z",
    regex.IGNORECASE,
)
_QUOTED = regex.compile(r"[\"“「]([^\"“”「」]+)[\"”」]")
# A request is short, so only the ends of a long paste are searched.
_REACH = 200


def claim_in(message: str) -> str:
    """The message without a request around it; the message itself if it has none."""
    before = _BEFORE.match(message, endpos=_REACH)
    start = before.end() if before else 0
    after = _AFTER.match(message, pos=max(start, len(message) - _REACH))
    claim = message[start : after.start() if after else None].strip()
    if not (before or after) or not any(map(str.isalnum, claim)):
        return message
    quoted = _QUOTED.fullmatch(claim)
    return quoted[1] if quoted and quoted[1].strip() else claim
