"""Data sets that are converted from their sources, on tiny sources of the same form."""

import hashlib
import json
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from io import BytesIO
from threading import Thread
from zipfile import ZipFile

import pytest
from claimlight.training import convert

from claimlight import ClaimlightError
from claimlight.library.datasets import catalogue, fetch


def zipped(files):
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def test_snopes_stories_are_read_despite_bare_quotes_and_kept_once():
    stories = [{"url": "a", "title": 'A “tall” "tale" é'}, {"url": "a", "title": "Again"}]
    broken = json.dumps(stories, indent=4).replace(r"\u201c", '"').replace(r"\u201d", '"')
    converted = convert.snopes2020(zipped({"repo/false-stories.json": broken}))
    assert rows(converted) == [{"url": "a", "title": 'A "tall" "tale" é'}]


def test_factgpt_keeps_the_claims_with_an_even_hash():
    # The SHA-256 of "a" begins ca, and that of "e" 3f.
    even, odd = ({"input": f"TWEET: Look\nClaim: {claim}\nAnswer:"} for claim in "ae")
    assert json.loads(convert.factgpt(json.dumps([odd, even]).encode())) == [even]


def test_checked_keeps_fake_posts_without_their_users():
    post = {"id": "1", "date": "2020", "text": "一条微博", "label": "fake", "analysis": "不实"}
    names = "fake_news/1", f"fake_news/{min(convert.CHECKED_LEFT_OUT)}", "real_news/2"
    files = {f"repo/dataset/{name}.json": json.dumps(post | {"user_id": "u"}) for name in names}
    assert rows(convert.checked(zipped(files))) == [post]


def test_ced_posts_are_in_the_order_of_their_numbers_and_labelled_by_folder():
    posts = {"10_a": {"time": "Tue Sep 11 23:30:00 +0800 2012"}, "9_b": {"time": 1347381000}}
    files = {
        f"repo/CED_Dataset/original-microblog/{name}.json": json.dumps(post | {"text": name})
        for name, post in posts.items()
    }
    converted = convert.ced(zipped(files | {"repo/CED_Dataset/rumor-repost/9_b.json": "[]"}))
    assert rows(converted) == [
        {"text": "9_b", "label": "rumor", "date": "2012-09-12"},
        {"text": "10_a", "label": "non-rumor", "date": "2012-09-11"},
    ]


def test_cofacts_messages_meet_their_replies_by_hash():
    article = "ikr5ko43r4o1"
    links = (
        "articleId,replyId,status,replyType,positiveFeedbackCount,negativeFeedbackCount,createdAt\n"
        f"{article},r1,NORMAL,RUMOR,2,1,2019\n"
        f"{article},r2,DELETED,RUMOR,0,0,2019\n"
        f"{article},r3,NORMAL,RUMOR,0,0,2020\n"
    )
    replies = "id,text,reference\nr1,假的,公告\n"
    messages = "text\n明天停水\n沒有回應\n".encode()
    archives = zipped({"links.csv": links}), zipped({"replies.csv": replies})
    (row,) = rows(convert.cofacts(*archives, messages, messages))
    assert (row["article_id"], row["text"]) == (article, "明天停水")
    said = [(one["reply_id"], one["up"], one["text"]) for one in row["replies"]]
    assert said == [("r1", "2", "假的"), ("r3", "0", None)]


def test_a_conversion_is_written_only_if_its_checksum_holds(tmp_path, monkeypatch):
    claims = {f"repo/data/vclaims/{name}.json": json.dumps({"vclaim": name}) for name in "éa"}
    (tmp_path / "good.zip").write_bytes(zipped(claims | {"repo/data/other.json": "{}"}))
    (tmp_path / "changed.zip").write_bytes(zipped({}))
    (tmp_path / "broken.zip").write_bytes(b"not an archive")
    expected = '{"vclaim": "a"}\n{"vclaim": "é"}\n'.encode()
    entry = {"path": "en/claims.jsonl", "sha256": hashlib.sha256(expected).hexdigest()}
    monkeypatch.setenv("CLAIMLIGHT_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(convert, "catalogue", lambda: {"checkthat2022": {"files": [entry]}})
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()

        def convert_from(name):
            entry["derived_from"] = [f"http://127.0.0.1:{server.server_port}/{name}.zip"]
            return convert.convert("checkthat2022")

        for name, cause in {"gone": "download", "broken": "read", "changed": "checksum"}.items():
            with pytest.raises(ClaimlightError, match=f" {cause}"):
                convert_from(name)
        assert not (tmp_path / "data").exists()
        assert convert_from("good") == fetch(entry)
        server.shutdown()


def test_a_missing_derived_file_names_its_command(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_DATA", str(tmp_path))
    commands = {name: f"convert {name}" for name in convert.CONVERTERS}
    commands["weibo21"] = "convert_weibo21"
    for name, dataset in catalogue().items():
        for entry in (entry for entry in dataset["files"] if "url" not in entry):
            with pytest.raises(ClaimlightError, match=f"claimlight.training.{commands[name]}`"):
                fetch(entry)
