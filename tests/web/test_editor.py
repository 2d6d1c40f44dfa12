"""Who gets into the editors' page, what its forms refuse, and which sites may read the API."""

import re
from io import BytesIO

import pytest

from claimlight import Checker, InputError
from claimlight.chat.conversations import Conversations
from claimlight.desk.reports import Reports
from claimlight.parts import Parts
from claimlight.server.services import Services
from claimlight.settings import Settings
from claimlight.web.app import create_app
from claimlight.web.editor.access import ATTEMPTS, UPLOAD_MEGABYTES

PASSWORD = "正确 horse battery"


@pytest.fixture
def gateway(empty_library):
    def build(**settings):
        return create_app(Services(Parts()), None, Conversations(), Settings(**settings))

    return build


def token(client):
    return re.search(r'name="csrf_token" value="(.*?)"', client.get("/editor/sign-in").text)[1]


def sign_in(client, password=PASSWORD, **options):
    form = {"password": password, "csrf_token": token(client)}
    return client.post("/editor/sign-in", data=form, **options)


def editors_routes(app):
    values = {
        "rumour": "abc",
        "entry_id": 1,
        "report_id": 1,
        "act_id": 1,
        "source_id": 1,
        "suffix": "csv",
    }
    return [
        (method, rule.build(values, append_unknown=False)[1])
        for rule in app.url_map.iter_rules()
        if rule.rule.startswith("/editor") and rule.endpoint != "editor.sign_in"
        for method in rule.methods & {"GET", "POST"}
    ]


def statuses(client, routes, **options):
    return {client.open(path, method=method, **options).status_code for method, path in routes}


def test_every_page_is_closed_without_a_password(gateway):
    app = gateway()
    routes = [*editors_routes(app), ("GET", "/editor/sign-in"), ("POST", "/editor/sign-in")]
    assert statuses(app.test_client(), routes) == {404}


def test_every_page_needs_the_password_and_every_form_its_token(gateway):
    app = gateway(editor_password=PASSWORD)
    client, routes = app.test_client(), editors_routes(app)
    assert {("GET", "/editor/library"), ("POST", "/editor/shares/delete")} <= {*routes}
    assert sign_in(client, "wrong").status_code == 403
    for method, path in routes:
        assert client.open(path, method=method).location == "/editor/sign-in"
    assert client.post("/editor/sign-in", data={"password": PASSWORD}).status_code == 403

    assert (sign_in(client).location, client.get("/editor").status_code) == ("/editor/", 200)
    posts = [route for route in routes if route[0] == "POST"]
    assert statuses(client, posts) == {403}
    assert statuses(client, posts, data={"csrf_token": token(app.test_client())}) == {403}
    copied = client.get_cookie("claimlight-editor")
    client.post("/editor/sign-out", data={"csrf_token": token(client)})
    client.set_cookie(copied.key, copied.value)
    assert client.get("/editor/").status_code == 303


def test_attempts_are_limited_for_each_address_even_with_no_rate_limit(gateway):
    client = gateway(editor_password=PASSWORD, rate_limit=0).test_client()
    assert {sign_in(client, "wrong").status_code for _ in range(ATTEMPTS)} == {403}
    refused = sign_in(client)
    assert (refused.status_code, "Retry-After" in refused.headers) == (429, True)
    assert sign_in(client, environ_base={"REMOTE_ADDR": "127.0.0.2"}).status_code == 303


@pytest.mark.parametrize(("password", "status"), [(PASSWORD, 200), ("changed", 303)])
def test_a_cookie_opens_another_copy_until_the_password_changes(gateway, password, status):
    first = gateway(editor_password=PASSWORD).test_client()
    second = gateway(editor_password=password).test_client()
    sign_in(first)
    cookie = first.get_cookie("claimlight-editor")
    second.set_cookie(cookie.key, cookie.value)
    assert (second.get("/editor/").status_code, cookie.http_only) == (status, True)


def test_a_bad_upload_names_its_cause_and_the_editors_own_file(gateway):
    client = gateway(editor_password=PASSWORD).test_client()
    sign_in(client)
    for content, status, cause in [
        (b"x" * UPLOAD_MEGABYTES * 2**20, 413, "15 MB"),
        (b"no,header\n1,2", 400, "ours.csv has no header row"),
    ]:
        form = {"csrf_token": token(client), "file": (BytesIO(content), "ours.csv")}
        response = client.post("/editor/library/import", data=form)
        assert (response.status_code, cause in response.text) == (status, True)


def test_an_answer_must_state_its_message_and_goes_without_a_deleted_one(gateway, empty_library):
    client, reports = (
        gateway(editor_password=PASSWORD).test_client(),
        Reports(empty_library.database),
    )
    sign_in(client)
    reports.add(Checker(library=False).check("Ann is ill. Beetroot cures mumps."), "ask", "a")

    def answer(claim):
        form = {"csrf_token": token(client), "report": 1, "claim": claim, "rating": "false"}
        return client.post(f"/editor/queue/{reports.queue().items[0].rumour}", data=form)

    assert "Write the claim." in answer("\x01").text
    assert "say the opposite" in answer("Beetroot does not cure mumps.").text
    assert answer("Beetroot cures mumps.").status_code == 303
    assert "Ann" in repr(empty_library.entries())
    client.post("/editor/resolved/1/delete", data={"csrf_token": token(client)})
    assert [entry.all_wordings for entry in empty_library.entries()] == [("Beetroot cures mumps.",)]


def test_only_a_changed_answer_becomes_the_editors_latest(gateway, empty_library):
    client, checker = gateway(editor_password=PASSWORD).test_client(), Checker()
    claim, reports = "Sorrel soup cures mumps.", Reports(empty_library.database)
    sign_in(client)
    reports.add(checker.check(claim), "ask", "a")

    def verdict_after(path, **fields):
        form = {"csrf_token": token(client), "claim": claim, "rating": "false", **fields}
        assert client.post(f"/editor/{path}", data=form).status_code == 303
        return checker.check(claim).verdict

    assert verdict_after(f"queue/{reports.queue().items[0].rumour}", report=1) == "fake"
    assert verdict_after("library/new", rating="true") == "real"
    assert verdict_after("resolved/1/delete") == "real"
    assert verdict_after("library/1", url="https://desk.example/sorrel") == "real"
    assert verdict_after("library/1", explanation="A second look found no effect.") == "fake"


def test_only_listed_sites_may_read_the_api_and_none_the_editors_page(gateway):
    client = gateway(allowed_origins="https://news.example", rate_limit=1).test_client()

    def allowed(method, path, origin):
        response = client.open(path, method=method, headers={"Origin": origin})
        return response.status_code, response.access_control_allow_origin

    assert allowed("OPTIONS", "/api/chat", "https://news.example") == (200, "https://news.example")
    assert allowed("OPTIONS", "/api/chat", "https://news.example.org") == (200, None)
    assert allowed("POST", "/api/chat", "https://news.example") == (400, "https://news.example")
    assert allowed("GET", "/editor/", "https://news.example") == (404, None)


def test_origins_are_read_as_people_write_them(monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_ALLOWED_ORIGINS", "HTTPS://News.example:443/, http://[::1]:81/a")
    origins = Settings().allowed_origins
    assert origins == {"https://news.example", "http://[::1]:81"}
    monkeypatch.setenv("CLAIMLIGHT_ALLOWED_ORIGINS", "news.example")
    with pytest.raises(InputError, match="https://"):
        Settings()
