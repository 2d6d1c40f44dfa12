"""A desk with a library of its own, and a browser for its pages."""

from urllib.parse import urljoin

import pytest
from lxml import html
from werkzeug.datastructures import MultiDict

from claimlight import Check, Segment
from claimlight.chat.conversations import Conversations
from claimlight.parts import Parts
from claimlight.server.services import Services
from claimlight.settings import Settings
from claimlight.web.app import create_app

PASSWORD = "a long password"


class Browser:
    """Opens pages and sends their forms, with every field as the page has it."""

    def __init__(self, app):
        self.client = app.test_client()

    def open(self, path, **options):
        return self._seen(self.client.get(path, follow_redirects=True, **options))

    def form(self, button, **typed):
        (form, *_) = self.page.xpath("//form[.//button[normalize-space()=$text]]", text=button)
        (pressed,) = form.xpath(".//button[normalize-space()=$text]", text=button)
        fields = MultiDict(form.form_values())
        if pressed.get("name"):
            fields[pressed.get("name")] = pressed.get("value")
        for name, value in typed.items():
            fields.setlist(name, value if isinstance(value, list) else [value])
        return urljoin(self.path, form.get("action", "")), fields

    def send(self, path, fields):
        return self._seen(self.client.post(path, data=fields, follow_redirects=True))

    def press(self, button, **typed):
        return self.send(*self.form(button, **typed))

    def _seen(self, response):
        self.page, self.path = html.fromstring(response.text), response.request.path
        self.status = response.status_code
        return " ".join(self.page.text_content().split())


@pytest.fixture
def services(empty_library, parts):
    """With the session's models, and a library of its own."""
    own, pipeline = Parts(), parts.pipeline()
    finder = type(pipeline.finder)(own.search(), *list(vars(pipeline.finder).values())[1:])
    own._loaded["pipeline"] = type(pipeline)(**vars(pipeline) | {"finder": finder})
    return Services(own)


@pytest.fixture
def app(services):
    settings = Settings(editor_password=PASSWORD, publish_as="Health & <desk>")
    return create_app(services, None, Conversations(), settings)


@pytest.fixture
def editor(app, services):
    def signed_in(name=""):
        if name and not services.desk.accounts.named(name):
            services.desk.accounts.add(name, PASSWORD, is_lead=False)
        browser = Browser(app)
        browser.open("/editor/")
        assert "Queue" in browser.press("Sign in", name=name, password=PASSWORD)
        return browser

    return signed_in


def report(services, text, reader="a"):
    check = Check(text, "en", "unsure", "classifier", 0.5, (Segment(text, 0.0),), ())
    services.desk.reports.add(check, "ask", reader)
    return f"/editor/queue/{services.desk.reports.queue().items[0].rumour}"
