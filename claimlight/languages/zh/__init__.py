"""Chinese words and patterns."""

FUNCTION_WORDS = """
    的 地 得 了 着 是 在 和 与 或 及 而 也 就 把 被 这 那 我 你 他 她 它 们 吗 呢 吧 啊 呀 之 其 个
"""

# The classic signs, in normalised text.
EMERGENCY = (
    r"喘不[上过]|[上透]不[来过]气|呼吸(?:很|有点|非常)?(?:困难|急促|不了|不畅)|无法呼吸|不能呼吸"
    r"|胸口?(?:很|好|剧烈?|一直)?[痛疼闷]|(?:嘴唇|脸色?)都?发?[紫青绀]|昏迷|昏倒|晕倒|叫不醒|意识(?:模糊|不清)"
    r"|抽搐|咳血|咯血|血氧\D{0,5}[4-8]\d"
)

# In one word, which a paraphrase must then leave alone.
NUMBER_OR_NEGATION = (
    r"[零〇一二两兩三四五六七八九十百千万萬亿億半双雙倍首不没沒无無非未别別勿莫否甭禁谣假错误骗]"
)

_RATING = (
    r"(?:是不是(?:真的?|假的?|[谣謠]言|假新[闻聞]|假消息)|是真(?:的)?[还還]?是假的?|真的假的"
    r"|是(?:真的|假的|[谣謠]言|假新[闻聞]|假消息)[吗嗎么麼嘛]|(?:真的|可信|[属屬][实實]|靠[谱譜]|[对對])[吗嗎]"
    r"|是否[属屬][实實])[啊呀呢]?"
)
_THIS = r"(?:[这這]|以下|下面)[个個条條则則]?(?:消息|[说說]法|新[闻聞]|信息|[讯訊]息|事)?"
_OPENER = r"(?:[你您]好\W*)?(?:[请請][问問]|[请請]|麻[烦煩]你?)?\W*"
_VERB = r"(?:核查|核[实實]|查[证證]|[验驗][证證]|[检檢]查|查一?查|看一?看|查|看)"
_COMMAND = rf"(?:[帮幫](?:我|忙))?{_VERB}(?:一?下)?"
_PAUSE = r"[\s:：,，?？!！.。—–-]"

# A request to check the claim that it stands before, or after.
REQUEST_BEFORE = (
    rf"{_OPENER}(?:(?:{_COMMAND}\W?)?(?:{_THIS}{_RATING}|{_RATING}(?={_PAUSE}))"
    rf"|{_COMMAND}(?:{_THIS})?\s*[:：\n]|(?<=[请請][问問]\W*))"
)
REQUEST_AFTER = rf"[,，\s]*(?:[请請][问問])?(?:{_THIS})?{_RATING}"
