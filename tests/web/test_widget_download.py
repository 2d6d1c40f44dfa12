"""The one file that a site loads."""

import gzip
import re

import pytest
from flask import Flask

from claimlight.web.headers import protect
from claimlight.web.widget import bundle, strings, widget

GZIP = {"Accept-Encoding": "br, gzip"}


def client(*origins):
    app = Flask(__name__)
    app.after_request(protect)
    app.register_blueprint(widget(set(origins)))
    return app.test_client()


@pytest.mark.parametrize("accepted", ["", "br", "gzip;q=0"])
def test_it_is_compressed_only_for_those_who_accept_that(accepted):
    plain = client().get("/widget.js", headers={"Accept-Encoding": accepted})
    packed = client().get("/widget.js", headers=GZIP)
    assert (plain.content_encoding, packed.content_encoding) == (None, "gzip")
    assert gzip.decompress(packed.data) == plain.data
    assert plain.headers["ETag"] != packed.headers["ETag"]
    assert plain.headers["Vary"] == packed.headers["Vary"] == "Accept-Encoding"


def test_it_is_cached_and_any_copy_of_the_server_confirms_it():
    first = client().get("/widget.js", headers=GZIP)
    assert (first.cache_control.public, first.cache_control.max_age) == (True, 3600)
    bundle.cache_clear()
    again = client().get("/widget.js", headers=GZIP | {"If-None-Match": first.headers["ETag"]})
    assert (again.status_code, again.data) == (304, b"")


def test_the_modules_can_share_one_scope():
    code = bundle(compressed=False).decode()
    assert not re.search(r"^(import|export)\b|import\.meta", code, re.MULTILINE)
    names = re.findall(r"^(?:const|let|class|(?:async )?function) (\w+)", code, re.MULTILINE)
    assert [name for name in names if names.count(name) > 1] == []


def test_every_locale_has_every_string_with_the_same_blanks():
    def shape(table):
        return {
            key: shape(value) if isinstance(value, dict) else re.findall(r"{\w+}", value)
            for key, value in table.items()
            if key not in ("name", "exampleMessages")
        }

    shapes = {locale: shape(table) for locale, table in strings().items()}
    assert shapes == dict.fromkeys(("en", "zh", "zh-Hant"), shapes["en"])


@pytest.mark.parametrize(
    ("listed", "allowed"),
    [("https://News.example", True), ("*", True), ("https://news.example.org", False)],
)
def test_any_site_may_ask_whether_it_is_allowed(listed, allowed):
    answer = client(listed).get("/widget/origin", headers={"Origin": "https://news.example"})
    assert (answer.json, answer.access_control_allow_origin) == ({"allowed": allowed}, "*")
    assert answer.cache_control.no_store
