"""The headings under which a file may hold each field of a fact-check, the best first."""

from claimlight.tables.columns import Columns

COLUMNS = Columns(
    names={
        "claim": [
            *("claim", "claim reviewed", "claim text", "statement", "rumour", "rumor"),
            *("the claim", "claim checked", "checked claim", "text", "content", "title"),
            *("说法", "传言", "谣言", "内容", "标题", "說法", "傳言", "謠言", "內容", "標題"),
        ],
        "rating": [
            *("original rating", "rating", "verdict", "our rating", "our verdict", "the verdict"),
            *("final rating", "final verdict", "fact check rating", "truth rating", "label"),
            *("accuracy", "textual rating", "result", "ruling", "our ruling", "veracity"),
            *("评级", "结论", "判定", "结果", "核查结果", "核查结论", "鉴定结果"),
            *("評級", "結論", "結果", "查核結果", "查核結論"),
        ],
        "normalised_rating": ["normalised rating", "normalized rating", "rating"],
        "rating_override": ["rating override"],
        "category": ["category"],
        "explanation": [
            *("explanation", "summary", "reason", "our explanation", "rating explanation", "why"),
            *("解释", "说明", "解釋", "說明"),
        ],
        "publisher": [
            *("publisher", "fact checker", "organisation", "organization", "published by"),
            *("outlet", "发布者", "机构", "發布者", "機構", "核查机构", "查核單位"),
        ],
        "url": [
            *("url", "link", "fact check url", "fact check link", "article url", "article link"),
            *("link to article", "link to fact check", "review link", "source url"),
            *("reference url", "review url", "source link", "story link", "permalink"),
            *("链接", "网址", "連結", "網址", "文章链接", "文章連結", "read more", "article"),
        ],
        "source": ["source", "来源", "來源"],
        "date": [
            *("date", "date published", "published", "review date", "publication date"),
            *("published on", "published date", "publish date", "date checked", "checked on"),
            *("fact check date", "日期", "发布日期", "發布日期", "发布时间", "查核日期"),
        ],
        "language": ["language", "lang", "语言", "語言"],
        "translated_claim": ["translated claim"],
        "translated_explanation": ["translated explanation"],
        "wordings": ["wordings"],
        "opposites": ["opposites"],
        "origin": ["origin"],
        "revised": ["revised"],
    },
    required=("claim", "rating"),
)
