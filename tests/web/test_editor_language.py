"""The editors' pages in Chinese."""

import re
import tomllib
from importlib.resources import files
from io import BytesIO
from typing import get_args

import pytest
from jinja2 import Environment, nodes
from openpyxl import Workbook

from claimlight.errors import ClaimlightError
from claimlight.languages.editors import translated
from claimlight.library.columns import COLUMNS
from claimlight.library.sources import sheets
from claimlight.library.sources.syncing import sync_what_is_due
from claimlight.results import Category, Rating, Verdict
from tests.web.conftest import PASSWORD, Browser, report

TABLE = tomllib.loads((files("claimlight.languages") / "zh/editor.toml").read_text("utf-8"))
RUMOUR = "城东市场的大米被化工厂污染了，大家不要买。"
# What stays in Latin letters on a Chinese page.
NAMES = re.compile(
    r"(https?://|\w+\.)[!-~]+|\.xlsx|\.csv|claimlight|English|Excel|JSON( Lines)?|ClaimReview"
    r"|Cofacts|Data Commons|Google|Windows|Unicode|Big5|https?|\b[A-Z]{2,}\b",
    re.ASCII,
)


def english_on(browser):
    shown = browser.page.xpath("//text()|//@placeholder|//@aria-label")
    return [one.strip() for one in shown if re.search("[A-Za-z]{2}", NAMES.sub("", one))]


def test_every_phrase_of_the_templates_has_a_translation():
    phrases = set()
    for file in (files("claimlight.web.editor") / "templates").iterdir():
        for call in Environment().parse(file.read_text("utf-8")).find_all(nodes.Call):
            texts = [getattr(one, "value", None) for one in call.args]
            match getattr(call.node, "name", ""):
                case "_":
                    phrases.add(texts[0])
                case "field":
                    phrases.update(texts[1:])
                case "plural":
                    phrases.update(f"{{count}} {texts[1]}{ending}" for ending in ("", "s"))
    assert {"Sign out", "Claim", "{count} rumours"} <= phrases
    assert phrases - {None, *TABLE} == set()


def test_every_rating_verdict_category_and_field_has_a_translation():
    names = {*get_args(Rating), *get_args(Verdict), *get_args(Category), *COLUMNS.names}
    assert {one.replace("_", " ").capitalize() for one in names - {"", "url"}} - {*TABLE} == set()


def test_a_translation_has_the_fields_of_its_phrase():
    fields = re.compile(r"\{(.*?)\}").findall
    assert [one for one in TABLE if {*fields(one)} != {*fields(TABLE[one])}] == []


def test_no_phrase_is_taken_for_another():
    for english, chinese in TABLE.items():
        values = {name: str(at) for at, name in enumerate(re.findall(r"\{(\w+)\}", english))}
        values["url"] = "https://desk.example/a"
        assert translated(english.format(**values), "zh") == chinese.format(**values)


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("Imported Library", "导入了 Library"),
        ("Made an account for {Ann} rows", "创建了账号“{Ann} rows”"),
        ("Somebody's weekly report", "Somebody's weekly report"),
        ("Failed: Something new", "同步失败：Something new"),
        ("Synced Google Fact Check Tools API, rice", "同步了 Google 事实核查 API（rice）"),
        ("line 9: skipped: it repeats line 2, item 3", "第 9 行：已跳过，与第 2 行第 3 项重复"),
        (
            "Passed over what is hidden: sheet A, row 2; sheet A, row 3 and 1,200 more.",
            "未导入隐藏的行：工作表“A”第 2 行、工作表“A”第 3 行，以及另外 1,200 行。",
        ),
        (
            "Failed: a.example sent more than 5 MB. Added 1, updated 2, removed 3, skipped 4",
            "同步失败：从 a.example 收到的内容超过 5 MB。"
            "此前已新增 1 条，更新 2 条，移除 3 条，跳过 4 条",
        ),
    ],
)
def test_a_finished_sentence_is_recognised_and_peoples_own_words_are_kept(english, chinese):
    assert (translated(english, "zh"), translated(english, "en")) == (chinese, english)


@pytest.mark.parametrize(
    ("accepted", "language", "title"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh", "编辑后台"),
        ("zh-TW,zh;q=0.9", "zh-Hant", "編輯後"),
        ("en-GB,zh;q=0.5", "en", "Editors' page"),
        ("fr", "en", "Editors' page"),
    ],
)
def test_the_language_is_the_browsers(app, accepted, language, title):
    browser = Browser(app)
    assert title in browser.open("/editor/", headers={"Accept-Language": accepted})
    assert browser.page.get("lang") == language


def test_a_chosen_language_outranks_the_browsers_and_outlasts_signing_in(app):
    browser = Browser(app)
    browser.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en"
    browser.open("/editor/sign-in?language=zh")
    assert "待处理" in browser.press("登录", password=PASSWORD)
    assert "待處理" in browser.open("/editor/?language=zh-Hant")
    assert "待處理" in browser.open("/editor/?language=unknown")


@pytest.fixture
def chinese(app):
    """A signed-in browser that fails on any page with English on it."""

    class Strict(Browser):
        def _seen(self, response):
            text = super()._seen(response)
            assert english_on(self) == []
            return text

    browser = Strict(app)
    browser.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "zh-CN"
    browser.open("/editor/")
    assert "不正确。" in browser.press("登录", password="错的")
    browser.press("登录", password=PASSWORD)
    return browser


def test_a_report_is_answered_edited_and_reverted_in_chinese(chinese, services):
    path = report(services, RUMOUR)
    services.desk.shares.add(services.checker.check(RUMOUR), "zh", "a")
    for page in ("", "trends", "shares"):
        assert RUMOUR in chinese.open(f"/editor/{page}")
    chinese.open(path)
    assert "请按 YYYY-MM-DD" in chinese.press("发布核查", rating="false", date="待定")
    assert "已保存为第 1 号核查" in chinese.press("发布核查", date="")
    chinese.open("/editor/library/1")
    stale = chinese.form("保存")
    assert "本站编辑" in chinese.press("保存", rating="mixed", category="outdated")
    assert "评级： 有误导或部分不实" in chinese.send(*stale)
    assert re.search("修改了第 1 号核查 .+? 共用密码登录", chinese.open("/editor/history"))
    assert "评级： 不实 有误导或部分不实" in chinese.open("/editor/history/2")
    assert "已还原 1 条核查" in chinese.press("撤销整次操作")
    chinese.open("/editor/resolved")
    assert "已删除" in chinese.press("永久删除")
    assert "没有第 9 号核查" in chinese.open("/editor/library/9")
    chinese.open("/editor/accounts")
    assert "至少需要 10" in chinese.press("创建账号", name="王芳", password="短")
    assert "创建了账号“王芳”" in chinese.press("创建账号", password=PASSWORD)
    assert "删除了反馈" in chinese.open("/editor/history")


def test_an_import_says_in_chinese_what_it_passes_over(chinese):
    book = Workbook()
    book.active.title = "本周"
    for row in [
        ["本周核查"],
        ["说法", "结论", "日期", "内部备注"],
        ["猫会汪汪叫", "谣言", "待定", "问问王芳", "没有表头"],
        ["猫会汪汪叫", "谣言"],
        ["狗会喵喵叫", "不好说吧"],
    ]:
        book.active.append(row)
    drafts = book.create_sheet("草稿")
    drafts.sheet_state = "hidden"
    for row in [["说法", "结论"], ["鱼会唱歌", "属实"]]:
        drafts.append(row)
    book.save(file := BytesIO())
    chinese.open("/editor/library/import")
    shown = chinese.press("预览导入结果", file=(BytesIO(file.getvalue()), "核查.xlsx"))
    expected = "“内部备注”列", "“草稿”（1 行）", "表头上方", "不是日期", "重复", "无法识别评级"
    assert [one for one in expected if one not in shown] == []
    assert "文件“核查.xlsx”中没有核查" in chinese.press("重新预览", sheet=[])
    chinese.press("重新预览", sheet="本周")
    assert "新增 2 条" in chinese.press("导入")
    gbk = BytesIO("说法,结论\n猫会汪汪叫,谣言".encode("gbk"))
    assert "不是 UTF-8" in chinese.press("预览导入结果", file=(gbk, "核查.csv"))


def test_a_failed_sync_is_told_in_chinese(chinese, services, monkeypatch):
    def unreachable(reading):
        raise ClaimlightError("desk.example could not be reached, or did not answer")

    monkeypatch.setattr(sheets, "Client", unreachable)
    chinese.open("/editor/sources")
    assert "网址必须以" in chinese.press("订阅", kind="sheet", url="表格")
    assert "已订阅" in chinese.press("订阅", kind="sheet", url="https://desk.example/a.csv")
    sync_what_is_due(services.desk.sources, None)
    assert "同步失败：无法连接 desk.example" in chinese.open("/editor/sources")
    assert "已移除订阅源" in chinese.press("移除订阅源及其核查")
