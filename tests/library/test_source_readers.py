import base64
import gzip
import json
import os
import socket
import traceback
import tracemalloc
from io import BytesIO
from itertools import repeat
from pathlib import Path
from threading import Event
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from claimlight.errors import BusyError, ClaimlightError
from claimlight.library.sources import cofacts, connections, feeds, google, json_feeds, pages, sites
from claimlight.library.sources.client import Client
from claimlight.library.sources.kinds import KINDS
from claimlight.library.sources.reading import Reading
from claimlight.library.sources.replies import Limit
from claimlight.library.sources.sheets import export_link

LOGIN = '<!doctype html><html><form><input type="password" name="p"></form></html>'
NO_REVIEW = "<html><body>About us</body></html>"
KEY = "secret-key-123"


class Follower:
    """Keeps what a reader gives, as `Reading` and `Document` prescribe."""

    def __init__(self, kind, url, **options):
        self.kind, self.url, self.options = KINDS[kind], url, options
        self.state, self.rows = {}, {}

    def sync(self):
        self.reading, self.given = Reading(self.url, self.options, self.state), {}
        try:
            for name, rows in self.kind.read(self.reading):
                self.given.setdefault(name, None)
                if rows is not None:
                    self.rows[name] = self.given[name] = [*(self.given[name] or []), *rows]
        finally:
            self.state = json.loads(json.dumps(self.reading.state))
        if self.reading.is_complete:
            self.rows = {name: rows for name, rows in self.rows.items() if name in self.given}
        return self.ratings

    def fails(self, cause):
        with pytest.raises(ClaimlightError, match=cause) as caught:
            self.sync()
        assert not self.reading.is_complete
        assert "\n" not in str(caught.value)
        return caught.value

    @property
    def values(self):
        return [row.values for rows in self.rows.values() for row in rows if not row.fault]

    @property
    def ratings(self):
        return {one["claim"]: one["rating"] for one in self.values if one.get("claim")}

    @property
    def notes(self):
        return "\n".join(self.reading.notes)


def review(claim, rating="False", **more):
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "claimReviewed": claim,
        "reviewRating": {"@type": "Rating", "alternateName": rating},
        "author": {"@type": "Organization", "name": "Harbour Checks"},
        **more,
    }


def data_feed(*claims):
    items = [[review(one, url=f"https://checks.example/{one}")] for one in claims]
    elements = [{"@type": "DataFeedItem", "item": item} for item in items]
    return {"@context": "http://schema.org", "@type": "DataFeed", "dataFeedElement": elements}


def page(claim, rating="False"):
    data = json.dumps(review(claim, rating), ensure_ascii=False)
    return f'<html><head><script type="application/ld+json">{data}</script></head></html>'


def rss(*links, date="Mon, 02 Mar 2026 08:00:00 GMT"):
    items = "".join(f"<item><link>{one}</link><pubDate>{date}</pubDate></item>" for one in links)
    return f'\n<?xml version="1.0"?><rss version="2.0"><channel>{items}</channel></rss>'


def sitemap(*links, root="urlset", extra=""):
    tag = "url" if root == "urlset" else "sitemap"
    items = "".join(
        f"<{tag}><loc>{one}</loc><lastmod>2026-03-{day:02}</lastmod>{extra}</{tag}>"
        for day, one in enumerate(links, start=1)
    )
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{root}>'


def put_pages(publisher, *names):
    return [publisher.put(f"/{name}", page(name)) for name in names]


def all_false(*claims):
    return dict.fromkeys(claims, "False")


def fetch(url, **options):
    with Client(Reading(url)).fetch(url, **options) as reply:
        return reply.is_news() and reply.text()


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """Resolve names under .test to loopback, and no others, so that nothing leaves this machine."""
    resolve = socket.getaddrinfo

    def resolve_here(host, *args, **kwargs):
        if host != "127.0.0.1" and not host.endswith(".test"):
            raise socket.gaierror("unknown")
        return resolve("127.0.0.1", *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_here)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(connections, "BACKOFF_SECONDS", 0)


@pytest.fixture
def public_loopback(monkeypatch):
    """Let loopback pass for a public address."""
    monkeypatch.setattr(connections, "is_public", lambda address: address == "127.0.0.1")


@pytest.fixture
def data():
    if not os.environ.get("CLAIMLIGHT_DATA"):
        pytest.skip("needs CLAIMLIGHT_DATA")
    return Path(os.environ["CLAIMLIGHT_DATA"])


class TestClient:
    def test_retries_wait_as_told(self, publisher, monkeypatch):
        waits = []
        monkeypatch.setattr("urllib3.util.retry.time.sleep", waits.append)
        replies = iter([("", 429, {"Retry-After": 7}), ("", 503, {}), "at last"])
        assert fetch(publisher.put("/a", lambda _: next(replies))) == "at last"
        assert waits == [7]
        assert publisher.requests[0].headers["User-Agent"].startswith("claimlight/")

    def test_retries_are_bounded(self, publisher):
        with pytest.raises(ClaimlightError, match="HTTP 500"):
            fetch(publisher.put("/a", status=500))
        assert len(publisher.requests) == 3

    def test_a_long_retry_after_ends_the_reading(self, publisher):
        with pytest.raises(BusyError):
            fetch(publisher.put("/a", status=503, headers={"Retry-After": 3600}))
        assert len(publisher.requests) == 1

    @pytest.mark.parametrize("packings", [0, 1, 2])
    def test_size_is_limited_unpacked(self, publisher, packings):
        body = b"a" * 2**21
        for _ in range(packings):
            body = gzip.compress(body)
        url = publisher.put("/a", body)
        assert len(fetch(url, limit=Limit(2, 60))) == 2**21
        with pytest.raises(ClaimlightError, match="more than 1 MB"):
            fetch(url, limit=Limit(1, 60))

    @pytest.mark.parametrize("status", [200, 302, 503])
    def test_an_endless_reply_is_cut_off(self, publisher, status):
        url = publisher.put("/a", lambda _: repeat(b"a"), status)
        with pytest.raises(ClaimlightError, match="took longer"):
            fetch(url, limit=Limit(1000, 0.05))

    def test_a_silent_server_is_cut_off(self, publisher):
        done = Event()
        with pytest.raises(ClaimlightError, match="took longer"):
            fetch(publisher.put("/a", lambda _: str(done.wait())), limit=Limit(1, 0.05))
        done.set()

    @pytest.mark.parametrize(
        ("body", "headers"),
        [
            ("abc", {"Content-Length": 9}),
            (gzip.compress(b"abc")[:-4], {"Content-Encoding": "gzip"}),
        ],
    )
    def test_a_cut_reply_is_refused(self, publisher, body, headers):
        with pytest.raises(ClaimlightError, match="cut short"):
            fetch(publisher.put("/a", body, headers=headers))

    def test_only_web_addresses_are_fetched(self, publisher, tmp_path):
        redirect = publisher.put("/a", status=302, headers={"Location": tmp_path.as_uri()})
        for url in (tmp_path.as_uri(), "ftp://checks.test/a", "checks.test", "http://[", redirect):
            with pytest.raises(ClaimlightError, match="not an http or https link"):
                fetch(url)

    def test_redirects_are_bounded(self, publisher):
        with pytest.raises(ClaimlightError, match="redirects more than"):
            fetch(publisher.put("/a", status=302, headers={"Location": "/a"}))

    def test_an_error_does_not_repeat_secrets_in_the_address(self):
        with pytest.raises(
            ClaimlightError, match=r"^nowhere\.example could not be reached"
        ) as error:
            fetch(f"https://me:{KEY}@nowhere.example/?token={KEY}")
        assert KEY not in "".join(traceback.format_exception(error.value))

    @pytest.mark.parametrize(
        "address",
        [
            *("127.0.0.1", "10.1.2.3", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
            *("::1", "fd00::1", "fe80::1", "::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::"),
        ],
    )
    def test_private_addresses_are_known(self, address):
        assert not connections.is_public(address)

    def test_public_addresses_are_known(self):
        assert all(map(connections.is_public, ["93.1.2.3", "2a00:1::1", "64:ff9b::5d01:203"]))

    def test_a_private_source_leads_to_no_other_private_server(self, publisher, bystander):
        url = publisher.put("/a", status=302, headers={"Location": bystander.put("/b")})
        with pytest.raises(ClaimlightError, match="private address"):
            fetch(url)
        assert not bystander.requests

    def test_a_public_source_leads_to_no_private_one(
        self, publisher, bystander, public_loopback, monkeypatch
    ):
        found = {"127.0.0.1": ["127.0.0.1"], "inner.test": ["127.0.0.1", "10.1.2.3"]}
        monkeypatch.setattr(connections, "addresses", found.get)
        inner = f"http://inner.test:{bystander.server_port}/"
        with pytest.raises(ClaimlightError, match="private address"):
            fetch(publisher.put("/a", status=302, headers={"Location": inner}))
        assert not bystander.requests

    def test_a_name_that_turns_private_after_its_check_is_refused(self, bystander, monkeypatch):
        monkeypatch.setattr(connections, "addresses", lambda host: ["93.1.2.3"])
        with pytest.raises(ClaimlightError, match="private address"):
            fetch(f"http://checks.test:{bystander.server_port}/")
        assert not bystander.requests

    def test_a_source_that_was_public_may_not_become_private(self, publisher, monkeypatch):
        follower = Follower("feed", publisher.put("/a", page("a")))
        with monkeypatch.context() as patch:
            patch.setattr(connections, "is_public", lambda address: True)
            follower.sync()
        follower.fails("private address")

    def test_a_proxy_may_be_private(self, publisher, monkeypatch):
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("http_proxy", publisher.url)
        publisher.put("/a", "by proxy")
        assert fetch("http://checks.example/a") == "by proxy"


@pytest.mark.parametrize("kind", ["datacommons", "feed"])
class TestJsonFeeds:
    def test_changes_and_withdrawals(self, publisher, kind):
        follower = Follower(kind, publisher.put("/f", data_feed("a", "b")))
        assert follower.sync() == all_false("a", "b")
        follower.sync()
        assert publisher.asked() == [("/f", 200), ("/f", 304)]
        assert not follower.given and not follower.reading.is_complete
        publisher.put("/f", gzip.compress(json.dumps(data_feed("b", "c"), indent=1).encode()))
        assert follower.sync() == all_false("b", "c")
        publisher.put("/f", data_feed())
        assert follower.sync() == {}

    def test_last_modified_is_sent_back(self, publisher, kind):
        date = "Mon, 02 Mar 2026 08:00:00 GMT"
        url = publisher.put("/f", data_feed("a"), headers={"ETag": None, "Last-Modified": date})
        follower = Follower(kind, url)
        follower.sync()
        follower.sync()
        assert publisher.requests[-1].headers["If-Modified-Since"] == date

    @pytest.mark.parametrize(
        "body",
        [
            json.dumps(data_feed("a", "b"))[:-2],
            json.dumps(data_feed("a", "b"))[:-90],
            json.dumps(data_feed("a")) + "<b>Fatal error</b>",
            *(LOGIN, "", "Please sign in", "{}", '{"error": "sign in"}', '{"@type": "WebSite"}'),
        ],
    )
    def test_a_broken_feed_withdraws_nothing_and_is_asked_for_again(self, publisher, kind, body):
        follower = Follower(kind, publisher.put("/f", data_feed("a", "b")))
        follower.sync()
        publisher.put("/f", body)
        for _ in range(2):
            follower.fails("JSON|no ClaimReview|empty|no header|no fact-check")
        assert follower.ratings == all_false("a", "b")

    @pytest.mark.parametrize(
        "body",
        [
            json.dumps([review("a"), review("b")], indent=1),
            "\ufeff" + json.dumps({"@graph": [review("a"), review("b")]}),
            f"[\n{json.dumps(review('a'))},\n{json.dumps(review('b'))}\n]",
            f"{json.dumps(review('a'))}\r\n\r\n{json.dumps(review('b'))}\r\n",
            '{"claim": "a", "verdict": "False"}\n{"claim": "b", "verdict": "False"}',
            json.dumps([review("a", name="half \ud83d"), review("b", name="half \ude00")]),
            json.dumps([review("a", identifier=10**30), review("b")]),
        ],
    )
    def test_shapes(self, publisher, kind, body):
        follower = Follower(kind, publisher.put("/f", body))
        assert follower.sync() == all_false("a", "b")
        assert len(follower.values) == 2 and follower.reading.is_complete

    @pytest.mark.parametrize("at", [0, 1, 2])
    def test_a_bad_line_is_reported_and_the_rest_kept(self, publisher, kind, at):
        lines = [json.dumps(review(claim)) for claim in "ab"]
        lines.insert(at, '{"claimReviewed": "cut')
        follower = Follower(kind, publisher.put("/f", "\n".join(lines)))
        assert follower.sync() == all_false("a", "b")
        faults = [row.place for rows in follower.rows.values() for row in rows if row.fault]
        assert faults == [f"line {at + 1}"]
        assert not follower.reading.is_complete

    def test_a_long_graph_is_streamed(self, publisher, kind, monkeypatch):
        monkeypatch.setattr(json_feeds, "MAX_TOKENS", 10)
        url = publisher.put("/f", {"@graph": [review("a"), review("b")]})
        assert Follower(kind, url).sync() == all_false("a", "b")
        Follower(kind, publisher.put("/f", {"other": [review("a")]})).fails("is large")

    def test_a_feed_is_never_whole_in_memory(self, publisher, kind):
        item = json.dumps({"item": [review("a", text="word " * 20_000)]}).encode()
        body = iter([b'{"dataFeedElement": [', *[item, b","] * 299, item, b"]}"])
        reading = Reading(publisher.put("/f", body))
        tracemalloc.start()
        try:
            assert sum(1 for _ in KINDS[kind].read(reading)) == 300
            assert tracemalloc.get_traced_memory()[1] < 300 * len(item) / 4
        finally:
            tracemalloc.stop()


class TestGoogle:
    @staticmethod
    def results(request):
        number = int(request.query.get("pageToken", 0))
        checked = {
            "publisher": {"name": "Harbour Checks", "site": "checks.example"},
            "url": f"https://checks.example/{number}",
            "reviewDate": "2026-03-02T08:00:00Z",
            "textualRating": "False",
            "languageCode": "en",
        }
        claims = [{"text": f"claim {number}", "claimant": "A post", "claimReview": [checked]}]
        return {"claims": claims} | ({"nextPageToken": str(number + 1)} if number < 2 else {})

    def follower(self, publisher, /, *reply, **options):
        url = publisher.put("/v1alpha1/claims:search", *(reply or [self.results]))
        return Follower("google", url, **{"key": KEY, "query": "garlic & 醋", **options})

    def test_every_page_is_read_with_the_same_search(self, publisher):
        follower = self.follower(publisher, publisher="https://www.checks.example/", language="en")
        assert follower.sync() == all_false("claim 0", "claim 1", "claim 2")
        assert not follower.reading.is_complete
        assert publisher.requests[-1].headers["X-Goog-Api-Key"] == KEY
        assert publisher.requests[-1].query == {
            "query": "garlic & 醋",
            "reviewPublisherSiteFilter": "checks.example",
            "languageCode": "en",
            "pageSize": "100",
            "pageToken": "2",
        }

    def test_pages_are_bounded(self, publisher, monkeypatch):
        monkeypatch.setattr(google, "MAX_PAGES", 2)
        follower = self.follower(publisher)
        assert len(follower.sync()) == 2
        assert "first 2 pages" in follower.notes

    def test_no_results_differ_from_a_login_page(self, publisher):
        assert self.follower(publisher, "{}\n").sync() == {}
        self.follower(publisher, LOGIN).fails("did not answer as")

    def test_a_search_needs_a_query_or_a_publisher(self, publisher):
        self.follower(publisher, query="").fails("a query or a publisher")
        assert not publisher.requests

    def test_errors_never_show_the_key(self, publisher):
        refusal = {"error": {"code": 403, "message": f"Consumer 'api_key:{KEY}'\nis suspended."}}
        errors = [
            self.follower(publisher, refusal, 403).fails("is suspended"),
            self.follower(publisher, key=f"{KEY}\nx").fails("cannot be sent"),
        ]
        assert not any(KEY in "".join(traceback.format_exception(one)) for one in errors)

    def test_a_redirect_takes_no_key_elsewhere(self, publisher, bystander, public_loopback):
        self.follower(publisher, "", 307, {"Location": bystander.put("/b", "{}")}).sync()
        (request,) = bystander.requests
        assert KEY not in str(request.headers)


def answer(kind="RUMOR", up=0, down=0, status="NORMAL", date="2026-03-02T08:00:00.000Z"):
    return {
        "status": status,
        "createdAt": date,
        "positiveFeedbackCount": up,
        "negativeFeedbackCount": down,
        "reply": {"type": kind, "text": f"{kind} 的理由"},
    }


class CofactsApi:
    """Lists articles as rumors-api does: the last replied to first, after a cursor's sort key."""

    def __init__(self, publisher):
        self.articles, self.failures = {}, {}
        self.follower = Follower("cofacts", publisher.put("/graphql", self), app_id="OUR_DESK")

    def put(self, name, *replies, **more):
        replies = list(replies) or [answer(date=f"2026-03-02T08:00:{len(self.articles):02}.000Z")]
        node = {"id": name, "text": name, "status": "NORMAL", "articleReplies": replies}
        self.articles[name] = node | more

    def __call__(self, request):
        def key(node):
            return [max(one["createdAt"] or "" for one in node["articleReplies"]), node["id"]]

        variables = json.loads(request.body)["variables"]
        nodes = sorted(self.articles.values(), key=key, reverse=True)
        if variables["after"]:
            after = json.loads(base64.b64decode(variables["after"]))
            if after[1] in self.failures:
                return self.failures[after[1]]
            nodes = [node for node in nodes if key(node) < after]
        edges = [
            {"cursor": base64.b64encode(json.dumps(key(node)).encode()).decode(), "node": node}
            for node in nodes[: variables["first"]]
        ]
        return {"data": {"ListArticles": {"edges": edges}}}


class TestCofacts:
    @pytest.fixture
    def api(self, publisher):
        return CofactsApi(publisher)

    @pytest.fixture
    def paged(self, api, monkeypatch):
        for name, value in {"PAGE_SIZE": 2, "MAX_PAGES": 2, "LATER_SWEEP_PAGES": 1}.items():
            monkeypatch.setattr(cofacts, name, value)
        for name in "abcdefghi":
            api.put(name)
        return api

    def test_an_entry_carries_the_credit(self, api, publisher):
        api.put("abc1", answer(), text="喝熱水可以殺死病毒")
        api.follower.sync()
        (values,) = api.follower.values
        assert values["url"] == "https://cofacts.tw/article/abc1"
        assert values["publisher"] == "Cofacts 真的假的 (CC BY-SA 4.0)"
        assert values["explanation"].startswith("RUMOR 的理由\n本編輯資料取自「Cofacts 真的假的」")
        assert (values["claim"], values["date"]) == ("喝熱水可以殺死病毒", "2026-03-02")
        assert publisher.requests[0].headers["x-app-id"] == "OUR_DESK"
        assert not api.follower.reading.is_complete

    def test_an_app_id_is_needed(self, publisher):
        Follower("cofacts", publisher.url).fails("require an app_id")
        assert not publisher.requests

    @pytest.mark.parametrize(
        ("replies", "expected"),
        [
            ([answer("RUMOR", date=None)], "false"),
            ([answer("NOT_RUMOR")], "true"),
            ([answer("OPINIONATED")], "opinion"),
            ([answer("NOT_ARTICLE")], None),
            ([answer("A_NEW_KIND")], None),
            ([answer(status="DELETED"), answer(status="BLOCKED")], None),
            ([answer(up=1, down=2)], None),
            ([answer() | {"reply": None}], None),
            ([answer(up=9, status="DELETED"), answer("NOT_RUMOR")], "true"),
            ([answer(), answer("NOT_RUMOR", down=1)], "false"),
            ([answer(), answer("NOT_RUMOR", up=2)], None),
            ([answer(), answer("NOT_RUMOR", up=3)], "true"),
            ([answer(up=1), answer("NOT_ARTICLE")], "false"),
            ([answer(), answer("OPINIONATED", date="2026-04-01T00:00:00.000Z")], "opinion"),
        ],
    )
    def test_which_reply_stands(self, api, replies, expected):
        api.put("a", *replies)
        api.follower.sync()
        found = [one.get("category") or one["normalised_rating"] for one in api.follower.values]
        assert found == ([expected] if expected else [])

    @pytest.mark.parametrize(
        "change", [{"status": "BLOCKED"}, {"text": None}, {"text": "https://video.example/1 !"}]
    )
    def test_a_blocked_or_wordless_message_is_withdrawn(self, api, change):
        api.put("a")
        assert api.follower.sync()
        api.put("a", **change)
        assert not api.follower.sync()

    def test_newest_first_then_the_rest_then_cheaply(self, paged, publisher):
        assert set(paged.follower.sync()) == set("ihgfed")
        assert "left for later" in paged.follower.notes
        assert set(paged.follower.sync()) == set("abcdefghi")
        publisher.asked()
        paged.follower.sync()
        assert len(publisher.asked()) == 2

    def test_a_correction_comes_at_once_and_a_deletion_with_the_sweep(self, paged):
        paged.follower.sync()
        paged.follower.sync()
        paged.articles["a"]["articleReplies"][0]["status"] = "DELETED"
        paged.put("b", answer(status="DELETED"), answer("NOT_RUMOR", date="2026-04-01T00:00:00Z"))
        assert paged.follower.sync()["b"] == "含有正確訊息"
        for _ in range(3):
            paged.follower.sync()
        assert set(paged.follower.ratings) == set("bcdefghi")

    def test_more_news_than_one_sync_reads_leaves_no_gap(self, paged):
        paged.follower.sync()
        paged.follower.sync()
        for name in "jklmnopqrstu":
            paged.put(name)
        paged.follower.sync()
        assert set(paged.follower.sync()) == set(paged.articles)

    def test_a_failed_sync_resumes(self, paged):
        paged.failures["f"] = ("", 502, {})
        paged.follower.fails("HTTP 502")
        assert set(paged.follower.ratings) == set("ihgf")
        paged.failures.clear()
        assert set(paged.follower.sync()) == set("bcdefghi")

    def test_a_cursor_that_is_refused_is_forgotten(self, paged):
        paged.follower.sync()
        paged.failures["d"] = {"errors": [{"message": "bad search_after"}], "data": None}
        paged.follower.fails("refused the query: bad search_after")
        assert paged.follower.state["cursor"] is None

    @pytest.mark.parametrize("body", [LOGIN, {"data": None}, {"errors": "no"}, '{"data": {"Li'])
    def test_other_replies_are_errors(self, api, publisher, body):
        publisher.put("/graphql", body)
        api.follower.fails("did not answer as")


class TestListedPages:
    def follow(self, publisher, *names, listing=rss):
        follower = Follower("feed", publisher.put("/feed", listing(*put_pages(publisher, *names))))
        assert follower.sync() == all_false(*names)
        publisher.asked()
        return follower

    @pytest.mark.parametrize(
        "feed",
        [
            '<feed xmlns="http://www.w3.org/2005/Atom"><link href="/"/><entry>'
            '<link rel="edit" href="/edit"/><link href="a#top"/></entry></feed>',
            '<rdf:RDF xmlns:rdf="urn:rdf" xmlns="http://purl.org/rss/1.0/">'
            "<item><link>/a</link></item></rdf:RDF>",
            '<!-- <b> --><!DOCTYPE rss SYSTEM "/dtd"><rss><item><guid>/a</guid></item></rss>',
            '<rss xmlns:f="urn:burner"><item><link>https://burner.example/1</link>'
            "<f:origLink>/a</f:origLink></item></rss>",
            '<?xml version="1.0" encoding="GBK"?><rss><item><title>谣言</title>'
            "<link><![CDATA[ /a ]]></link></item></rss>".encode("gbk"),
            gzip.compress(sitemap("/a").encode()),
        ],
    )
    def test_formats(self, publisher, feed):
        (url,) = put_pages(publisher, "a")
        follower = Follower("feed", publisher.put("/feed", feed))
        assert follower.sync() == all_false("a")
        assert follower.values[0]["url"] == url
        assert [path for path, _ in publisher.asked()] == ["/feed", "/robots.txt", "/a"]

    def test_a_page_in_its_own_encoding(self, publisher):
        body = f'<meta charset="big5">{page("喝醋防疫")}'.encode("big5")
        follower = Follower("feed", publisher.put("/feed", rss(publisher.put("/a", body))))
        assert follower.sync() == all_false("喝醋防疫")

    @pytest.mark.parametrize("listing", [rss, sitemap])
    def test_an_unannounced_correction_is_noticed(self, publisher, listing):
        follower = self.follow(publisher, "a", "b", listing=listing)
        follower.sync()
        assert not follower.given and not follower.reading.is_complete
        assert {status for _, status in publisher.asked()} == {304, 404}
        publisher.put("/a", page("a", "True"))
        assert follower.sync() == {"a": "True", "b": "False"}

    def test_a_new_date_fetches_the_page_whatever_its_tag(self, publisher):
        url = publisher.put("/a", page("a"), headers={"ETag": '"1"'})
        follower = Follower("feed", publisher.put("/feed", rss(url)))
        follower.sync()
        publisher.put("/a", page("a", "True"), headers={"ETag": '"1"'})
        publisher.put("/feed", rss(url, date="Tue, 03 Mar 2026 08:00:00 GMT"))
        assert follower.sync() == {"a": "True"}

    def test_dropping_off_rss_is_no_withdrawal_and_the_page_is_still_followed(self, publisher):
        follower = self.follow(publisher, "a", "b")
        publisher.put("/feed", rss("/b"))
        assert follower.sync() == all_false("a", "b")
        publisher.remove("/a")
        assert follower.sync() == all_false("b")

    def test_dropping_off_a_sitemap_is_a_withdrawal_until_it_returns(self, publisher):
        follower = self.follow(publisher, "a", "b", listing=sitemap)
        publisher.put("/feed", sitemap("/a"))
        assert follower.sync() == all_false("a")
        assert follower.reading.is_complete
        publisher.put("/feed", sitemap("/a", "/b"))
        assert follower.sync() == all_false("a", "b")

    def test_dropping_off_a_news_sitemap_is_no_withdrawal(self, publisher):
        follower = self.follow(publisher, "a", "b")
        news = '<news xmlns="http://www.google.com/schemas/sitemap-news/0.9"/>'
        publisher.put("/feed", sitemap("/a", extra=news))
        assert follower.sync() == all_false("a", "b")

    @pytest.mark.parametrize(
        ("reply", "is_withdrawn"),
        [
            (("", 404), True),
            (("", 410), True),
            ((NO_REVIEW,), True),
            (("", 301, {"Location": "/home"}), True),
            (("", 302, {"Location": "/home"}), False),
            (("", 403), False),
            (("", 500), False),
            (("",), False),
            ((LOGIN,), False),
            ((page("a").replace("}}", "}"),), False),
            ((page("a")[:20], 200, {"Content-Length": None}), False),
        ],
    )
    @pytest.mark.parametrize("is_listed", [True, False])
    def test_what_withdraws_a_page(self, publisher, reply, is_withdrawn, is_listed):
        (url,) = put_pages(publisher, "a")
        follower = Follower("feed", publisher.put("/feed", sitemap(url)) if is_listed else url)
        follower.sync()
        publisher.put("/home", NO_REVIEW)
        publisher.put("/a", *reply)
        if is_withdrawn:
            assert follower.sync() == {}
        elif is_listed:
            assert follower.sync() == all_false("a")
            assert f"Could not read {url}" in follower.notes
        else:
            follower.fails(".")
        put_pages(publisher, "a")
        assert follower.sync() == all_false("a")

    def test_pages_are_bounded_newest_first_and_all_get_a_turn(self, publisher, monkeypatch):
        monkeypatch.setattr(pages, "QUOTAS", {"new": 2, "listed": 1, "other": 1, "failed": 1})
        follower = Follower(
            "feed", publisher.put("/feed", sitemap(*put_pages(publisher, *"abcde")))
        )
        publisher.put("/e", status=403)
        assert follower.sync() == all_false("d")
        assert "left for later syncs: 3" in follower.notes
        follower.sync()
        assert follower.sync() == all_false(*"abcd")
        for name in "abcde":
            publisher.put(f"/{name}", page(name, "True"))
        for _ in range(4):
            follower.sync()
        assert follower.ratings == dict.fromkeys("abcde", "True")

    def test_a_busy_site_is_left_alone_and_the_next_sync_resumes(self, publisher):
        follower = Follower("feed", publisher.put("/feed", sitemap(*put_pages(publisher, *"abc"))))
        publisher.put("/b", status=429)
        follower.fails("left alone")
        assert follower.ratings == all_false("c")
        put_pages(publisher, "b")
        assert follower.sync() == all_false(*"abc")

    def test_state_does_not_run_ahead(self, publisher):
        follower = Follower("feed", publisher.put("/feed", rss(*put_pages(publisher, "a"))))
        documents = follower.kind.read(Reading(follower.url, state=follower.state))
        next(documents)
        documents.close()
        assert follower.sync() == all_false("a")

    @pytest.mark.parametrize("body", [sitemap("/a")[:-5], LOGIN, ""])
    def test_a_broken_sitemap_withdraws_nothing(self, publisher, body):
        follower = self.follow(publisher, "a", "b", listing=sitemap)
        publisher.put("/feed", body)
        follower.fails("cut short|no ClaimReview|empty")
        assert follower.ratings == all_false("a", "b")

    def test_an_index_withdraws_only_when_wholly_read(self, publisher, monkeypatch):
        put_pages(publisher, *"abc")
        publisher.put("/1.xml.gz", gzip.compress(sitemap("/a", "/b").encode()))
        publisher.put("/2.xml", sitemap("/c"))
        index = sitemap("/1.xml.gz", "/2.xml", root="sitemapindex")
        follower = Follower("feed", publisher.put("/feed", index))
        assert follower.sync() == all_false(*"abc")
        publisher.put("/1.xml.gz", sitemap("/a"))
        for broken in (LOGIN, index):
            publisher.put("/2.xml", broken)
            assert follower.sync() == all_false(*"abc")
            assert "2.xml" in follower.notes
        publisher.put("/2.xml", sitemap("/c"))
        with monkeypatch.context() as patch:
            patch.setattr(feeds, "MAX_SITEMAPS", 1)
            assert follower.sync() == all_false(*"abc")
        assert follower.sync() == all_false(*"ac")

    def test_entities_are_not_read(self, publisher, bystander):
        for entity in ('"/a"', f'SYSTEM "{bystander.put("/x", "/a")}"'):
            feed = f"<!DOCTYPE rss [<!ENTITY x {entity}>]><rss><item><link>&x;</link></item></rss>"
            Follower("feed", publisher.put("/feed", feed)).fails("entities")
        assert not bystander.requests

    def test_robots_txt_is_respected_after_redirects_too(self, publisher):
        publisher.put("/robots.txt", "User-agent: claimlight\nDisallow: /*draft")
        links = put_pages(publisher, "a", "a-draft")
        links.append(publisher.put("/b", status=301, headers={"Location": "/a-draft"}))
        follower = Follower("feed", publisher.put("/feed", rss(*links)))
        assert follower.sync() == all_false("a")
        assert "and 1 more: robots.txt forbids it" in follower.notes
        assert ("/a-draft", 200) not in publisher.asked()

    def test_no_page_is_read_while_robots_txt_fails(self, publisher):
        publisher.put("/robots.txt", status=500)
        follower = Follower("feed", publisher.put("/feed", rss(*put_pages(publisher, "a"))))
        assert follower.sync() == {}
        publisher.remove("/robots.txt")
        assert follower.sync() == all_false("a")

    def test_a_crawl_delay_is_kept_within_the_time_allowed(self, publisher):
        publisher.put("/robots.txt", f"User-agent: *\nCrawl-delay: {2 * sites.CRAWL_SECONDS}")
        follower = Follower("feed", publisher.put("/feed", rss(*put_pages(publisher, "a", "b"))))
        assert len(follower.sync()) == 1
        assert "left for later syncs: 1" in follower.notes

    def test_only_the_feeds_own_site_is_read(self, publisher, public_loopback):
        hosts = ["checks.test", "news.checks.test", "otherchecks.test", "checks.test.other.test"]
        put_pages(publisher, *hosts)
        links = [f"http://{host}:{publisher.server_port}/{host}" for host in hosts]
        publisher.put("/away", status=301, headers={"Location": links[2]})
        publisher.put("/feed", rss(*links, "/away"))
        url = f"http://www.checks.test:{publisher.server_port}/feed"
        follower = Follower("feed", url)
        assert follower.sync() == all_false(*hosts[:2])
        assert "Passed over links" in follower.notes
        assert not any("other" in request.headers["Host"] for request in publisher.requests)
        assert Follower("feed", url, site="otherchecks.test").sync() == all_false(*hosts[:3])

    def test_a_feed_host_needs_the_site_named(self, publisher):
        feed = publisher.put("/feed", rss("https://checks.example/a"))
        Follower("feed", feed).fails("give the option site")

    def test_a_link_leads_to_no_other_private_server(self, publisher, bystander):
        follower = Follower("feed", publisher.put("/feed", rss(*put_pages(bystander, "a"))))
        assert follower.sync() == {}
        assert "private address" in follower.notes
        assert not bystander.requests


def workbook():
    book, file = Workbook(), BytesIO()
    for sheet, claim in ((book.active, "a"), (book.create_sheet("Drafts"), "draft")):
        sheet.append(["Claim", "Rating"])
        sheet.append([claim, "False"])
    book["Drafts"].sheet_state = "hidden"
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["sheet", "feed"])
class TestSheets:
    @pytest.mark.parametrize(
        "body",
        ["Claim,Rating\na,False", "\ufeffClaim\tVerdict\r\na\tFalse", workbook()],
        ids=["csv", "tsv", "xlsx"],
    )
    def test_formats(self, publisher, kind, body):
        follower = Follower(kind, publisher.put("/export", body))
        assert follower.sync() == all_false("a")
        assert follower.reading.is_complete
        follower.sync()
        assert not follower.given and not follower.reading.is_complete

    def test_what_is_passed_over_is_noted(self, publisher, kind):
        follower = Follower(kind, publisher.put("/s", workbook()))
        follower.sync()
        assert '"Drafts"' in follower.notes

    def test_an_encoding_can_be_chosen(self, publisher, kind):
        url = publisher.put("/s", "说法,评级\n喝醋防疫,假\n".encode("gbk"))
        Follower(kind, url).fails("UTF-8")
        assert Follower(kind, url, encoding="gbk").sync() == {"喝醋防疫": "假"}

    def test_a_bad_row_does_not_lose_the_sheet(self, publisher, kind):
        follower = Follower(kind, publisher.put("/s", "Claim,Rating\na,False\nb,c,d\ne,False"))
        assert follower.sync() == all_false("a", "e")
        assert [row.place for row in follower.rows[follower.url] if row.fault] == ["row 3"]

    @pytest.mark.parametrize(
        "reply",
        [
            (LOGIN,),
            ("",),
            ("Name,Age\nAnn,3",),
            (workbook()[:-99],),
            ("Claim,Rating\na,Fa", 200, {"Content-Length": None}),
        ],
    )
    def test_something_else_withdraws_nothing(self, publisher, kind, reply):
        follower = Follower(kind, publisher.put("/s", "Claim,Rating\na,False"))
        follower.sync()
        publisher.put("/s", *reply)
        assert "claimlight-" not in str(follower.fails("."))
        assert follower.ratings == all_false("a")


@pytest.mark.parametrize("body", ["Claim,Rating\na,False", page("a"), sitemap("/a")])
def test_only_json_may_be_very_large(publisher, monkeypatch, body):
    monkeypatch.setattr("claimlight.library.sources.replies.MEDIUM", Limit(0.00001, 60))
    Follower("feed", publisher.put("/f", body)).fails("larger than")
    assert Follower("feed", publisher.put("/f", data_feed("a"))).sync()


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("d/1a-B_c/edit?usp=sharing", "d/1a-B_c/export?format=xlsx"),
        ("u/1/d/1a/edit?gid=7#gid=7", "d/1a/export?format=csv&gid=7"),
        ("d/e/2PACX-1/pubhtml", "d/e/2PACX-1/pub?output=xlsx"),
        ("d/e/2PACX-1/pubhtml?gid=0&single=true", "d/e/2PACX-1/pub?output=csv&gid=0"),
        ("d/e/2PACX-1/pub?output=tsv", "d/e/2PACX-1/pub?output=tsv"),
        ("d/1a/export?format=csv", "d/1a/export?format=csv"),
    ],
)
def test_a_google_sheets_link_becomes_its_export_link(link, expected):
    site = "https://docs.google.com/spreadsheets/"
    assert export_link(site + link) == site + expected


class TestRealFiles:
    def test_publishers_markup_as_json_and_in_pages(self, publisher, data):
        paths = sorted((data / "en/claimreview_publishers").glob("*.json"))
        links, ratings = [], {}
        for path in paths:
            found = Follower("feed", publisher.put("/f", path.read_bytes())).sync()
            assert found, path.name
            ratings |= found
            script = f'<script type="application/ld+json">{path.read_text("utf-8")}</script>'
            links.append(publisher.put(f"/{path.stem}", f"<html>{script}</html>"))
        assert Follower("feed", publisher.put("/feed", rss(*links))).sync() == ratings != {}

    def test_data_commons_and_google(self, publisher, data):
        folder = data / "en/claimreview_samples"
        item, claim = (json.loads(path.read_bytes()) for path in sorted(folder.glob("*.json")))
        feed = Follower("datacommons", publisher.put("/f", {"dataFeedElement": [item]}))
        assert list(feed.sync()) == [item["item"][0]["claimReviewed"]]
        search = Follower("google", publisher.put("/g", {"claims": [claim]}), key=KEY, query="a")
        assert search.sync() == all_false(claim["text"])
        for name in ("fctchk_politifact_wapo", "weekly_standard"):
            with ZipFile(folder / name / "dummy_data.zip") as packed:
                body = b"".join(map(packed.read, packed.namelist()))
            follower = Follower("feed", publisher.put("/r", body))
            follower.sync()
            assert len(follower.values) == body.count(b"claimReviewed") > 0

    def test_cofacts(self, publisher, data):
        api = CofactsApi(publisher)
        for line in (data / "zh/cofacts/joined.jsonl").read_bytes().splitlines():
            one = json.loads(line)
            replies = [
                answer(reply["type"], int(reply["up"]), int(reply["down"]), date=reply["linked_at"])
                for reply in one["replies"]
            ]
            api.put(one["article_id"], *replies, text=one["text"])
        for _ in range(len(api.articles) // (cofacts.PAGE_SIZE * cofacts.MAX_PAGES) + 1):
            api.follower.sync()
        assert len(api.follower.rows) == len(api.articles)
        assert {one["rating"] for one in api.follower.values} == {
            *("含有錯誤訊息", "含有正確訊息", "含有個人意見")
        }
