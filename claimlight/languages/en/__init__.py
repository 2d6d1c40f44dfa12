"""English words and patterns."""

FUNCTION_WORDS = """
    a an the and or but so if as of to in on at by for from with into about than that this these
    those it its is are was were be been being am has have had do does did will would s i you your
    he his she her we our they their them there which who
"""

# The classic signs, in normalised text.
EMERGENCY = (
    r"(?:can'?t|cannot|can not|can barely|unable to|hard to|struggling to|not|stopped|trouble"
    r"|difficulty|problems?) (?:breath|catch \w+ breath|stay awake|wake \w+)"
    r"|short(?:ness)? of breath|gasping"
    r"|chest (?:pains?|hurts|pressure|tightness|(?:is|feels) \w* ?tight)"
    r"|(?:pain|pressure|tightness) in \w+ chest|(?:blue|bluish|grey|gray) (?:lips|face|skin)"
    r"|(?:lips|face|skin) (?:\w+ ){1,2}(?:blue|grey|gray)|turning blue|unconscious|unresponsive"
    r"|passed out|won'?t wake|hard to wake|seizure|coughing (?:up )?blood|slurr"
    r"|suddenly (?:very )?confused|oxygen (?:\w+ ){0,3}[4-8]\d\b"
)

# In one lower-case word, which a paraphrase must then leave alone.
NUMBER_OR_NEGATION = (
    r"^(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty"
    r"|(?:thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|\w+illion|lakh|crore|dozen|half"
    r"|quarter|first|second|third|fourth|fifth|once|twice|single|double|triple|both)s?$"
    r"|^(?:none|nobody|nothing|nowhere|neither|nor|without|hardly|barely|scarcely)$|n['’]t$"
    r"|\b(?:no|nope|not|never|cannot|(?:is|are|was|do|does|ca|wo)n'?t|false|fake|wrong|myth|hoax"
    r"|lie|rumou?r|nonsense|rubbish|untrue|debunked)\b"
)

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

# A request to check the claim that it stands before, or after.
REQUEST_BEFORE = (
    rf"{_OPENER}(?:{_RECEIVED}\W+)?(?:{_QUESTION}(?: that\b|\s*[:：?？,\n—–-]|\s(?=[\"“]))"
    rf"|{_COMMAND}\s*[:：?？\n]|{_RECEIVED}[:：]|is (?:this|it) (?:true|fake)\s)"
)
REQUEST_AFTER = (
    rf"(?:[,—–-]\s*|(?<=[.!?\"”\n])\s*|\s(?=is )){_OPENER}(?:{_QUESTION}|{_COMMAND}(?=\?))"
)
