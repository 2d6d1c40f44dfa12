"""Public collections, on invented rows of the same form as theirs."""

import hashlib
import json
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from importlib import import_module
from threading import Thread

import pytest

from claimlight.cli.main import main
from claimlight.library import datasets
from claimlight.library.collections import COLLECTIONS, fetch_collection
from claimlight.library.collections.records import opening
from claimlight.library.sources.cofacts import CREDIT


@pytest.fixture
def given(tmp_path, monkeypatch):
    """Stand rows in for data sets, and read the first."""

    def files(name):
        return list(tmp_path.glob(f"{name}.json"))

    for module in ("records", "politifact"):
        path = f"claimlight.library.collections.{module}"
        monkeypatch.setattr(import_module(path), "dataset_files", files)

    def read(**sets):
        for name, rows in sets.items():
            (tmp_path / f"{name}.json").write_text(json.dumps(rows))
        return fetch_collection(next(iter(sets))).entries

    return read


def rated(entries):
    return [(entry.claim, entry.rating) for entry in entries]


def statement(text, speaker="Ada Quill", page="ada-quill/bridges"):
    return {
        "statement": text,
        "statement_originator": speaker,
        "statement_date": "May 1, 2020",
        "verdict": "pants-fire",
        "factcheck_date": "May 3, 2020",
        "factcheck_analysis_link": f"https://checks.example/factchecks/2020/may/03/{page}/",
    }


def reply(kind, text="經查證，公告在市府網站。", down=0):
    return {"type": kind, "text": text, "up": "1", "down": str(down), "linked_at": "2019-03-01T01Z"}


def test_every_collection_has_terms_to_show():
    assert all(datasets.catalogue()[name]["terms"] for name in COLLECTIONS)


def test_fetch_shows_terms_and_never_takes_a_correction_for_the_claim(empty_library, given, capsys):
    titles = ["喝醋能治哮喘？", "这些都是谣言？", "哮喘的治疗方法？"]
    rows = [{"title": one, "keyword": "谣言", "link": "", "date": "2020-02-10"} for one in titles]
    rows.append({"title": "喝醋不能治哮喘", "keyword": "辟谣", "link": "", "date": "2020-02-10"})
    given(piyao=rows)
    assert main(["library", "fetch", "piyao"]) == 0
    assert "Terms:" in capsys.readouterr().out
    assert rated(empty_library.entries()) == [
        ("喝醋能治哮喘", "false"),
        ("这些都是谣言？", "unrated"),
        ("哮喘的治疗方法？", "unrated"),
    ]


def test_poynter_keeps_claims_and_leaves_out_verdicts_on_them(given):
    kept = ["Vinegar cures asthma.", "A doctor says masks do not work."]
    verdicts = [
        "No, vinegar cannot cure asthma.",
        "Vinegar does not cure asthma.",
        "A fake letter from the mayor circulates.",
        "A video falsely shows a flood.",
        "Can vinegar cure asthma?",
        "Says he closed the port.",
    ]
    row = {"accuracy": "FALSE", "explanation": "", "reference_url": "", "date": "03/04/2020"}
    entries = given(poynter=[row | {"content": claim} for claim in kept + verdicts])
    assert rated(entries) == [(claim, "false") for claim in kept]


def test_snopes_drops_a_true_account_of_a_scam_and_a_subtitle_that_repeats_the_rumour(given):
    rows = [
        ("scam", "Scammers pose as the water board.", ""),
        ("false", "The moon is actually a kite.", "The moon is actually a kite, we hear."),
        ("false", "Owls pay a toll on bridges.", "No bridge charges owls."),
    ]
    row = {"url": "https://checks.example", "date_posted": "3 May 2020"}
    names = "evaluation", "statement", "subtitle"
    entries = given(snopes2020=[row | dict(zip(names, one, strict=True)) for one in rows])
    assert [(entry.claim, entry.explanation) for entry in entries] == [
        ("The moon is actually a kite.", ""),
        ("Owls pay a toll on bridges.", "No bridge charges owls."),
    ]


@pytest.mark.parametrize(
    ("speaker", "text", "claims"),
    [
        ("Ada Quill", "Says she built nine bridges.", ["Ada Quill says she built nine bridges."]),
        ("Ada Quill", '"I built nine bridges."', ['Ada Quill: "I built nine bridges."']),
        ("Ada Quill", '"He sold all the bridges."', []),
        ("Ada Quill", "On tolls for the bridges.", []),
        ("Facebook posts", "Says the bridges were sold.", ["The bridges were sold."]),
        ("Facebook posts", "Says he voted against it.", []),
    ],
)
def test_a_statement_stands_alone_or_is_left_out(given, speaker, text, claims):
    assert rated(given(politifact=[statement(text, speaker)])) == [(one, "false") for one in claims]


def test_a_ruling_in_both_politifact_sets_is_read_once(given):
    site = "https://checks.example/statements/2020/may/03"
    article = {"claim": "Ferries run on nine rivers.", "rating": [["/rulings/tom-halftrue.png"]]}
    pages = "ada-quill/bridges", "ada-quill/ferries", "unknown/ferries"
    articles = {f"{site}/{page}/": article for page in pages}
    (entry,) = given(vo_lee_politifact=articles, politifact=[statement("Bridges")])
    assert (entry.claim, entry.rating) == ("Ada Quill: Ferries run on nine rivers.", "mixed")
    assert (entry.url, entry.date) == (f"{site}/ada-quill/ferries/", "2020-05-03")


def test_hoax_sites_give_the_message_and_never_the_debunk(given):
    row = {"url": "https://checks.example", "date": "May 3, 2016", "category": "hoaxes"}
    openings = ["Circulating post claims that the mayor has died.", "The mayor is alive and well."]
    titles = ["Mayor Bans Kites-Fiction!", "Warning About Kites Is Sent-Truth!", "Kite Day-Truth!"]
    rows = [{"source": "hoaxslayer", "title": "Mayor NOT Dead", "claim": one} for one in openings]
    rows += [{"source": "truthorfiction", "title": title} for title in titles]
    entries = given(hoax_sites_2018=[row | one for one in rows])
    assert rated(entries) == [(openings[0], "false"), ("Mayor Bans Kites", "false")]


@pytest.mark.parametrize(
    ("title", "text", "rating"),
    [
        ("捉谣记|喝醋能治哮喘？假的！", "", "false"),
        ("#微博辟谣# “喝醋能治哮喘”系谣言", "", "false"),
        ("喝醋能治哮喘？卫健委辟谣", "", "false"),
        ("谣言：喝醋能治哮喘", "", "false"),
        ("喝醋能治哮喘？｜百度辟谣", "鉴定结果：待论证\n要点：尚在研究。", "unproven"),
        ("喝醋能治哮喘？", "鉴定结果：证实\n要点：有效。", "true"),
        ("喝醋能治哮喘？", "鉴定结果：已证实，不会", None),
        ("喝醋能治哮喘？官方回应", "", None),
        ("喝醋能治哮喘？并非谣言", "", None),
        ("辟谣：喝醋不能治哮喘", "", None),
        ("喝醋不能治哮喘", "鉴定结果：谣言\n要点：无效。", None),
    ],
)
def test_a_headline_counts_only_if_it_gives_rumour_and_verdict(given, title, text, rating):
    row = {"title": title, "text": text, "url": "https://weibo.com/1", "date": "2023-01-02"}
    entries = given(hrde_debunks=[row, row | {"url": "https://weibo.com/2"}])
    assert rated(entries) == ([("喝醋能治哮喘", rating)] if rating else [])


def test_health_rumor_passes_over_what_another_collection_holds(given):
    row = {"article_content": "", "article_url": "http://toutiao.com/1", "publish_date": ""}
    rows = [row | {"article_title": f"谣言：喝{drink}能治哮喘"} for drink in "醋茶"]
    entries = given(health_rumor=rows, toutiao=[{"title": "喝醋能治哮喘"}])
    assert rated(entries) == [("喝茶能治哮喘", "false")]


NOTICE = "明天全市停水三天，請大家趕快儲水並轉告親友"


@pytest.mark.parametrize(
    ("text", "replies", "rating"),
    [
        (NOTICE, [reply("RUMOR", None)], "false"),
        (NOTICE, [reply("NOT_RUMOR")], "true"),
        (NOTICE, [reply("RUMOR"), reply("NOT_RUMOR", down=5)], "false"),
        (NOTICE, [reply("RUMOR", down=5), reply("NOT_RUMOR")], None),
        (NOTICE, [reply("RUMOR"), reply("NOT_RUMOR")], None),
        (NOTICE, [reply("NOT_RUMOR", None)], None),
        (NOTICE, [reply("NOT_RUMOR", "會停水，但只有半天。")], None),
        (NOTICE, [reply("OPINIONATED")], None),
        (f"{NOTICE} https://news.example/1", [reply("NOT_RUMOR")], None),
        (f"{NOTICE}，這是謠言", [reply("RUMOR")], None),
        (f"{NOTICE}，請洽0900-000-000", [reply("RUMOR")], None),
        ("快看 https://news.example/a-long-address-is-not-a-claim", [reply("RUMOR")], None),
    ],
)
def test_a_cofacts_message_needs_a_plain_verdict_and_carries_the_credit(
    given, text, replies, rating
):
    entries = given(cofacts=[{"text": text, "url": "https://checks.example", "replies": replies}])
    assert rated(entries) == ([(text, rating)] if rating else [])
    assert all(entry.explanation.endswith(CREDIT) for entry in entries)


def test_an_article_is_cut_at_the_end_of_a_sentence():
    sentence = "这是一个有些长的句子。"
    assert opening(sentence * 100) == sentence * 18
    assert opening("字" * 300) == "字" * 200 + "…"


def test_a_derived_collection_is_made_from_its_originals_once(tmp_path, monkeypatch):
    check = statement("Says she built nine bridges.")
    (tmp_path / "topic.json").write_text(json.dumps([check]))
    monkeypatch.delenv("CLAIMLIGHT_DATA", raising=False)
    monkeypatch.setenv("CLAIMLIGHT_HOME", str(tmp_path))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        entry = {
            "path": "en/topics.jsonl",
            "sha256": hashlib.sha256(f"{json.dumps(check)}\n".encode()).hexdigest(),
            "derived_from": [f"http://127.0.0.1:{server.server_port}/topic.json"] * 2,
        }
        monkeypatch.setattr(datasets, "catalogue", lambda: {"politifact": {"files": [entry]}})
        (downloaded,) = fetch_collection("politifact").entries
        server.shutdown()
    assert fetch_collection("politifact").entries == [downloaded]
