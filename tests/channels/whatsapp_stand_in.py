"""A local WhatsApp Cloud API, which enforces the real one's authentication, shapes and limits."""

import hmac
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from threading import Thread
from uuid import uuid4

from flask import Flask, request
from werkzeug.serving import WSGIRequestHandler, make_server

TOKEN, APP_SECRET, VERIFY_TOKEN = "EAAstandin0token", "stand-in-secret", "stand-in-verify"
NUMBER_ID, NUMBER = "100200300400500", "15550100999"
CODES = {400: 131026, 401: 190, 403: 10, 429: 130429}
HANG_UP = 0


@dataclass(frozen=True)
class Sent:
    text: str
    buttons: list[str]
    picture: bytes | None
    request: dict


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class StandIn:
    """A chat's number is its reader's phone number, or part of its group's id.

    `media_host` is where pictures are said to be, and `redirect` where their downloads are sent on.
    """

    def __init__(self):
        self.violations, self.requests = [], []
        self.webhook, self.redirect = "https://desk.example/channels/whatsapp", ""
        self._sent, self._media, self._failures = defaultdict(list), {}, []
        self._ids = count(7_000_000)

    def __enter__(self):
        app = Flask("whatsapp_stand_in")
        app.before_request(self._authenticate)
        app.post(f"/v23.0/{NUMBER_ID}/messages")(self._message)
        app.post(f"/v23.0/{NUMBER_ID}/media")(self._upload)
        app.get(f"/v23.0/{NUMBER_ID}")(self._number)
        app.get("/v23.0/<media>")(self._locate)
        app.get("/attachments/<media>")(self._attachment)
        for fault in (AssertionError, LookupError, TypeError, 400, 404, 405, 415):
            app.register_error_handler(fault, self._refuse)
        self._server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=Quiet)
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        self.url = self.media_host = f"http://127.0.0.1:{self._server.port}"
        self.environment = {
            "CLAIMLIGHT_WHATSAPP_TOKEN": TOKEN,
            "CLAIMLIGHT_WHATSAPP_APP_SECRET": APP_SECRET,
            "CLAIMLIGHT_WHATSAPP_VERIFY_TOKEN": VERIFY_TOKEN,
            "CLAIMLIGHT_WHATSAPP_PHONE_NUMBER_ID": NUMBER_ID,
            "CLAIMLIGHT_WHATSAPP_API_URL": self.url,
        }
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def delivery(self, chat, text="", picture=None, button="", group=False, mention=False):
        text = f"@{NUMBER} {text}".strip() if mention else text
        if button:
            kind = "interactive"
            content = {"type": "button_reply", "button_reply": {"id": button, "title": "Button"}}
        elif picture is not None:
            kind = "image"
            content = {"id": self._store(picture), "mime_type": "image/jpeg", "sha256": "c2hh"}
            content |= {"caption": text} if text else {}
        else:
            kind, content = "text", {"body": text}
        message = {"from": str(abs(chat)), "type": kind, kind: content}
        message |= {"context": {"from": NUMBER, "id": "wamid.earlier"}} if button else {}
        return self.batch(message | ({"group_id": f"Z3JvdXA{chat}"} if group else {}))

    def batch(self, *messages, number_id=NUMBER_ID, **more):
        """Sign one webhook request that holds any messages."""
        value = {
            "messaging_product": "whatsapp",
            "metadata": {"display_phone_number": NUMBER, "phone_number_id": number_id},
            "contacts": [{"profile": {"name": "A reader"}}],
            "messages": [
                {"id": f"wamid.{uuid4().hex}", "timestamp": "1790000000", **one} for one in messages
            ],
        }
        entry = {"id": "900800700", "changes": [{"field": "messages", "value": value | more}]}
        payload = {"object": "whatsapp_business_account", "entry": [entry]}
        return self.signed(json.dumps(payload).encode())

    def signed(self, body):
        signature = f"sha256={_digest(body)}"
        return {"Content-Type": "application/json", "X-Hub-Signature-256": signature}, body

    def received(self, chat):
        return list(self._sent[str(chat)])

    def fail_next(self, status, count=1, code=None):
        """Fail the next sends. With HANG_UP, they are taken, and the answer is cut short."""
        self._failures += [(status, code or CODES.get(status, 131000))] * count

    def _authenticate(self):
        self.requests.append(request.path)
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return _error(401, 190)
        return None

    def _refuse(self, fault):
        self.violations.append(f"{request.method} {request.path}: {fault!r}")
        return _error(400, 100)

    def _message(self):
        body = request.json
        sent, to = self._checked(body), body.get("to") or body["recipient"]
        try:
            status, code = self._failures.pop(0)
        except IndexError:
            status, code = 200, None
        if status >= 400:
            return _error(status, code, about=to)
        self._sent[to.removeprefix("Z3JvdXA")].append(sent)
        if status == HANG_UP:
            return iter([b"{"]), 200, {"Content-Length": "99"}
        return {
            "messaging_product": "whatsapp",
            "contacts": [{"input": to, "wa_id" if "to" in body else "user_id": to}],
            "messages": [{"id": f"wamid.{uuid4().hex}"}],
        }

    def _checked(self, body):
        kind, is_group = body["type"], body["recipient_type"] == "group"
        known = {"messaging_product", "recipient_type", "to", "recipient", "context", "type", kind}
        assert set(body) <= known and body["messaging_product"] == "whatsapp", "unknown fields"
        assert is_group or body["recipient_type"] == "individual", "unknown recipient type"
        if "to" in body:
            assert re.fullmatch(r"Z3JvdXA-?\d+" if is_group else r"\d+", body["to"]), "bad `to`"
        else:
            assert not is_group and re.fullmatch(r"[A-Z]{2}\.\w+", body["recipient"]), "bad user id"
        assert "context" not in body or body["context"]["message_id"].startswith("wamid."), "quote"
        content = body[kind]
        if kind == "text":
            return Sent(_within(content["body"], 4096), [], None, body)
        if kind in ("image", "document"):
            return Sent(content.get("caption", ""), [], self._media[content["id"]], body)
        assert kind == "interactive" and not is_group, "a type that this chat does not take"
        text, choices = _within(content["body"]["text"], 1024), _choices(content)
        labels = [one.get("description") or one["title"] for one in choices]
        return Sent("\n".join([text, *labels]), [one["id"] for one in choices], None, body)

    def _upload(self):
        file = request.files["file"]
        content = file.read()
        assert request.form["messaging_product"] == "whatsapp", "no product"
        assert file.mimetype == "image/jpeg" and content.startswith(b"\xff\xd8"), "not a JPEG"
        assert len(content) <= 5_000_000, "a picture over 5 MB"
        return {"id": self._store(content)}

    def _store(self, content):
        self._media[media := str(next(self._ids))] = content
        return media

    def _locate(self, media):
        if media not in self._media:
            return _error(400, 100)
        return {
            "messaging_product": "whatsapp",
            "id": media,
            "url": f"{self.media_host}/attachments/{media}",
            "mime_type": "image/jpeg",
            "sha256": "c2hh",
            "file_size": len(self._media[media]),
        }

    def _attachment(self, media):
        return ("", 302, {"Location": self.redirect}) if self.redirect else self._media[media]

    def _number(self):
        if request.args.get("appsecret_proof") not in (None, _digest(TOKEN.encode())):
            return _error(400, 100)
        hooks = {"webhook_configuration": {"application": self.webhook}} if self.webhook else {}
        return {"id": NUMBER_ID, "verified_name": "The Desk", **hooks}


def _choices(interactive):
    action = interactive["action"]
    if interactive["type"] == "button":
        assert all(one["type"] == "reply" for one in action["buttons"]), "not a reply button"
        choices, most, title, payload = [one["reply"] for one in action["buttons"]], 3, 20, 256
    else:
        assert interactive["type"] == "list", "unknown interactive type"
        _within(action["button"], 20)
        for section in action["sections"]:
            _within(section.get("title", "none"), 24)
        choices = [row for section in action["sections"] for row in section["rows"]]
        most, title, payload = 10, 24, 200
    assert 1 <= len(choices) <= most, f"{len(choices)} choices"
    assert len({_within(one["title"], title) for one in choices}) == len(choices), "same titles"
    assert len({_within(one["id"], payload) for one in choices}) == len(choices), "same ids"
    for one in choices:
        _within(one.get("description", "none"), 72)
    return choices


def _within(text, most):
    """Count in UTF-16, the strictest reading of "characters"."""
    assert text.strip() and len(text.encode("utf-16-le")) <= 2 * most, f"empty or over {most}"
    return text


def _digest(content):
    return hmac.new(APP_SECRET.encode(), content, "sha256").hexdigest()


def _error(status, code, about=""):
    error = {"message": f"(#{code}) Failed {about}", "type": "OAuthException", "code": code}
    return {"error": error}, status, {"Retry-After": "1"} if status == 429 else {}
