"""The classic signs of an emergency: a net under the intent model, which misses some of them."""

import regex

_SIGN = regex.compile(
    r"(?:can'?t|cannot|can not|can barely|unable to|hard to|struggling to|not|stopped|trouble"
    r"|difficulty|problems?) (?:breath|catch \w+ breath|stay awake|wake \w+)"
    r"|short(?:ness)? of breath|gasping"
    r"|chest (?:pains?|hurts|pressure|tightness|(?:is|feels) \w* ?tight)"
    r"|(?:pain|pressure|tightness) in \w+ chest|(?:blue|bluish|grey|gray) (?:lips|face|skin)"
    r"|(?:lips|face|skin) (?:\w+ ){1,2}(?:blue|grey|gray)|turning blue|unconscious|unresponsive"
    r"|passed out|won'?t wake|hard to wake|seizure|coughing (?:up )?blood|slurr"
    r"|suddenly (?:very )?confused|oxygen (?:\w+ ){0,3}[4-8]\d\b"
    r"|喘不[上过]|[上透]不[来过]气|呼吸(?:很|有点|非常)?(?:困难|急促|不了|不畅)|无法呼吸|不能呼吸"
    r"|胸口?(?:很|好|剧烈?|一直)?[痛疼闷]|(?:嘴唇|脸色?)都?发?[紫青绀]|昏迷|昏倒|晕倒|叫不醒|意识(?:模糊|不清)"
    r"|抽搐|咳血|咯血|血氧\D{0,5}[4-8]\d"
)


def describes_emergency(text: str) -> bool:
    """`text` is in plain spelling."""
    return bool(_SIGN.search(text))
