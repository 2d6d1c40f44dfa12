"""A local server that plays LINE: its shapes, limits, tokens and retry keys."""

import hmac
import json
import re
import threading
from base64 import b64encode
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count as counter
from typing import NamedTuple
from uuid import UUID, uuid4

TOKEN, SECRET = "stand-in/line+token=", "5ec2e7" * 5 + "00"
BOT, BOT_NAME = "U" + "b" * 32, "@Claimlight"

# For each type of object: the properties that it must have, and those that it may.
SHAPES = {
    "flex": ("altText contents", ""),
    "image": ("originalContentUrl previewImageUrl", ""),
    "bubble": ("body", "size"),
    "box": ("layout contents", "spacing action backgroundColor cornerRadius paddingAll"),
    "text": ("", "text contents wrap size scaling color align maxLines action"),
    "span": ("text", "size color weight decoration"),
    "uri": ("uri", "label"),
    "postback": ("data", "label displayText"),
}
LONGEST = {"altText": 1500, "text": 5000, "data": 300, "displayText": 300, "label": 40}
PATTERNS = {
    "uri": r"(?=.{,1000}$)https?://[!-~]+",
    "originalContentUrl": r"(?=.{,2000}$)https://[!-~]+",
    "previewImageUrl": r"(?=.{,2000}$)https://[!-~]+",
    "color": r"#[0-9A-F]{6}",
}


class Sent(NamedTuple):
    text: str
    buttons: list[str]
    picture: str | None
    message: dict
    is_a_push: bool


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from objects_in(inner)


def faults_of(messages):
    if not 1 <= len(messages) <= 5:
        yield "a request has one to five messages"
    if any(one["type"] not in ("text", "flex", "image") for one in messages):
        yield "not a message"
    for one in objects_in(messages):
        needed, allowed = (set(names.split()) for names in SHAPES[one["type"]])
        if not needed <= one.keys() - {"type"} <= needed | allowed:
            yield f"wrong properties in a {one['type']}"
        if one["type"] == "text" and not (one.get("text") or one.get("contents")):
            yield "an empty text"
        if one["type"] == "bubble" and len(json.dumps(one)) > 30_000:
            yield "a bubble over 30 KB"
        for name in one.keys() & LONGEST:
            if not 0 < len(one[name].encode("utf-16-le")) // 2 <= LONGEST[name]:
                yield f"the length of {name}"
        for name in one.keys() & PATTERNS:
            if not re.fullmatch(PATTERNS[name], one[name]):
                yield f"the form of {name}"


def _sent(message, is_a_push):
    objects = list(objects_in(message))
    texts = (one.get("contents", [one]) for one in objects if one["type"] == "text")
    text = "\n".join("".join(span["text"] for span in spans) for spans in texts)
    buttons = [one["data"] for one in objects if one["type"] == "postback"]
    return Sent(text, buttons, message.get("originalContentUrl"), message, is_a_push)


class StandIn:
    """A chat's number stands for both a user and a group."""

    def __init__(self):
        self.violations, self.pictures, self.reply_tokens = [], {}, {}
        self.sent_ids, self.pushes, self.quota = [], 0, 10**6
        self.webhook = {"endpoint": "https://bot.example/channels/line", "active": True}
        self.webhook_test = {"success": True, "statusCode": 200, "reason": "OK", "detail": "200"}
        self._sent, self._retry_keys, self._failures = defaultdict(list), {}, deque()
        self._ids, self._lock = counter(10**17), threading.Lock()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.app = self
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        self.environment = {
            "CLAIMLIGHT_LINE_TOKEN": TOKEN,
            "CLAIMLIGHT_LINE_SECRET": SECRET,
            "CLAIMLIGHT_LINE_API_URL": f"http://127.0.0.1:{self._server.server_port}",
        }
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def delivery(self, chat, text="", picture=None, button="", group=False, mention=False):
        """Make a signed request. LINE has no captions, so a picture's text is a second event."""
        events = []
        if button:
            events.append(self.event(chat, "postback", group, postback={"data": button}))
        if picture is not None:
            image = self.message("image", contentProvider={"type": "line"})
            self.pictures[image["id"]] = picture
            events.append(self.event(chat, "message", group, message=image))
        if text or mention:
            message = self.message("text", text=f"{BOT_NAME} {text}" if mention else text)
            if mention:
                bot = {"type": "user", "index": 0, "length": len(BOT_NAME), "isSelf": True}
                message["mention"] = {"mentionees": [bot | {"userId": BOT}]}
            events.append(self.event(chat, "message", group, message=message))
        sticker = self.message("sticker", packageId="1", stickerId="1")
        sticker["stickerResourceType"] = "STATIC"
        return self.signed(events or [self.event(chat, "message", group, message=sticker)])

    def message(self, kind, **fields):
        return {"type": kind, "id": str(next(self._ids)), "quoteToken": uuid4().hex, **fields}

    def event(self, chat, kind, group=False, **fields):
        number = f"{chat % 16**32:032x}"
        source = {"type": "group", "groupId": f"C{number}"} if group else {"type": "user"}
        if not (group and kind == "postback"):
            source["userId"] = f"U{number}"
        token = uuid4().hex
        self.reply_tokens[token] = number
        return {
            "type": kind,
            "mode": "active",
            "timestamp": 1_700_000_000_000,
            "webhookEventId": "01" + uuid4().hex[:24].upper(),
            "deliveryContext": {"isRedelivery": False},
            "source": source,
            "replyToken": token,
            **fields,
        }

    def signed(self, events=(), body=None):
        body = body or json.dumps({"destination": BOT, "events": events}).encode()
        signature = b64encode(hmac.digest(SECRET.encode(), body, "sha256")).decode()
        return {"Content-Type": "application/json", "x-line-signature": signature}, body

    def received(self, chat):
        with self._lock:
            return list(self._sent[f"{chat % 16**32:032x}"])

    def fail_next(self, status, count=1, accepted=False):
        """Fail the next sends, perhaps after acting on them. Status 0 hangs up."""
        self._failures.extend([(status, accepted)] * count)

    def expire_reply_tokens(self):
        self.reply_tokens.clear()

    def answer(self, method, path, headers, body):
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"message": "Authentication failed due to the following reason: no token"}
        with self._lock:
            match method, path.removeprefix("/v2/bot/").split("/"):
                case "POST", ["message", "reply" | "push" as kind]:
                    status, accepted = self._failures.popleft() if self._failures else (None, True)
                    answer = accepted and self._send(kind == "push", headers, body)
                    return answer if status is None else (status, {"message": "Try again later."})
                case "GET", ["message", picture, "content"]:
                    found = picture in self.pictures
                    return (200, self.pictures[picture]) if found else (404, {"message": "Gone"})
                case "GET", ["info"]:
                    return 200, {"userId": BOT, "basicId": "@000abcde", "displayName": BOT_NAME[1:]}
                case "GET", ["message", "quota"]:
                    return 200, {"type": "limited", "value": self.quota}
                case "GET", ["message", "quota", "consumption"]:
                    return 200, {"totalUsage": self.pushes}
                case "GET", ["channel", "webhook", "endpoint"]:
                    return (200, self.webhook) if self.webhook else (404, {"message": "Not found"})
                case "POST", ["channel", "webhook", "test"]:
                    return 200, self.webhook_test
            self.violations.append(f"{method} {path}")
            return 404, {"message": "Not found"}

    def _send(self, is_a_push, headers, body):
        try:
            request, key = json.loads(body), headers["X-Line-Retry-Key"]
            faults = list(faults_of(request["messages"]))
            assert headers["Content-Type"] == "application/json"
            assert request.keys() == {"messages", "to" if is_a_push else "replyToken"}
            assert not is_a_push or re.fullmatch("[UCR][0-9a-f]{32}", request["to"])
            assert not key or (is_a_push and str(UUID(key)) == key)
        except (AssertionError, KeyError, TypeError, ValueError) as error:
            faults = [repr(error)]
        if faults:
            self.violations += faults
            return 400, {"message": f"The request body has {len(faults)} error(s)"}
        if key in self._retry_keys:
            return 409, {"message": "The retry key is already accepted", **self._retry_keys[key]}
        if is_a_push and self.pushes >= self.quota:
            return 429, {"message": "You have reached your monthly limit."}
        chat = request["to"][1:] if is_a_push else self.reply_tokens.pop(request["replyToken"], "")
        if not chat:
            return 400, {"message": "Invalid reply token"}
        self.pushes += is_a_push
        self._sent[chat] += [_sent(message, is_a_push) for message in request["messages"]]
        ids = [str(next(self._ids)) for _ in request["messages"]]
        self.sent_ids += ids
        answer = {"sentMessages": [{"id": one} for one in ids]}
        if key:
            self._retry_keys[key] = answer
        return 200, answer


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        status, answer = self.server.app.answer(self.command, self.path, self.headers, body)
        if not status:
            return
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass
