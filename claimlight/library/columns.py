"""The names under which fact-checkers' files hold each field."""

from claimlight.tables.reading import Columns

COLUMNS = Columns(
    names={
        "claim": [
            *("claim", "claim reviewed", "claim text", "statement", "rumour", "rumor", "text"),
            *("content", "title", "说法", "传言", "谣言", "内容", "标题", "說法", "內容", "標題"),
        ],
        "rating": [
            *("original rating", "rating", "verdict", "label", "accuracy", "textual rating"),
            *("result", "评级", "结论", "判定", "结果", "評級", "結論", "結果", "查核結果"),
        ],
        "normalised_rating": ["normalised rating", "normalized rating", "rating"],
        "explanation": ["explanation", "summary", "reason", "解释", "说明", "解釋", "說明"],
        "publisher": [
            "publisher",
            "fact checker",
            "organisation",
            "organization",
            "发布者",
            "机构",
        ],
        "url": ["url", "link", "source url", "reference url", "review url", "链接", "网址", "連結"],
        "source": ["source", "来源", "來源"],
        "date": ["date", "date published", "published", "review date", "日期", "发布日期"],
        "language": ["language", "lang", "语言", "語言"],
        "translated_claim": ["translated claim"],
        "translated_explanation": ["translated explanation"],
        "wordings": ["wordings"],
        "opposites": ["opposites"],
        "origin": ["origin"],
    },
    required=("claim", "rating"),
)
