"""A local Bot API server that holds requests to Telegram's shapes, limits and token."""

import json
import threading
import uuid
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from itertools import count

import regex
from PIL import Image
from werkzeug.formparser import parse_form_data

TOKEN, SECRET = "4242:stand-in_Token", "stand-in_Secret"
BOT = {"id": 4242, "is_bot": True, "first_name": "Desk", "username": "DeskCheckBot"}
PLACE = {"chat_id", "message_thread_id", "reply_parameters", "reply_markup"}
# Each method's required fields, and the others that the stand-in knows.
FIELDS = {
    "getMe": (set(), set()),
    "getWebhookInfo": (set(), set()),
    "setWebhook": ({"url"}, {"secret_token", "allowed_updates"}),
    "getUpdates": (set(), {"offset", "timeout", "allowed_updates"}),
    "getFile": ({"file_id"}, set()),
    "answerCallbackQuery": ({"callback_query_id"}, set()),
    "sendMessage": ({"chat_id", "text"}, {*PLACE, "entities", "link_preview_options"}),
    "sendPhoto": ({"chat_id", "photo"}, PLACE),
    "sendDocument": ({"chat_id", "document"}, PLACE),
}
STRINGS = {"url", "secret_token", "file_id", "callback_query_id", "text"}
# What Telegram makes clickable by itself. A link comes first, as the others do not count in one.
CLICKABLE = regex.compile(
    r"(?P<url>(?:tg|ton)://[\w-]+|(?:https?://)?(?:[\w-]+\.)+\p{L}{2,}(?:/\S*)?)"
    r"|(?<!\w)(?:(?P<mention>@[A-Za-z0-9_]{2,32})|(?P<hashtag>#[\d_]*\p{L}\w*)"
    r"|(?P<bot_command>/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?)|(?P<cashtag>\$[A-Z]{1,8}))"
)


@dataclass
class Sent:
    """An accepted message. `text` is what can be seen, and `fields` the request as it came."""

    text: str
    buttons: list[str]
    picture: bytes | None
    method: str
    fields: dict

    @property
    def clickable(self):
        return [found[0] for found in CLICKABLE.finditer(self.fields.get("text", ""))]

    def styled(self, kind):
        units = self.fields["text"].encode("utf-16-le")
        return [_covered(units, one) for one in self.fields["entities"] if one["type"] == kind]


class ApiError(Exception):
    """A status and its description."""


class StandIn:
    """Telegram for one bot. A chat's number is also the id of the reader who writes in it."""

    def __init__(self):
        self.violations, self.calls, self.answered_presses = [], [], []
        self.bot = {**BOT, "can_join_groups": True, "can_read_all_group_messages": False}
        self.webhook = {"url": "", "has_custom_certificate": False, "pending_update_count": 0}
        self.webhook_secret, self.retry_after, self.longest_poll = None, 1, 1
        self._sent, self._files, self._updates = defaultdict(list), {}, []
        self._failures, self._ids, self._changed = deque(), count(1), threading.Condition()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.app = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.polling_environment = {
            "CLAIMLIGHT_TELEGRAM_TOKEN": TOKEN,
            "CLAIMLIGHT_TELEGRAM_API_URL": f"http://127.0.0.1:{self._server.server_port}",
        }
        self.environment = self.polling_environment | {"CLAIMLIGHT_TELEGRAM_WEBHOOK_SECRET": SECRET}
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def update(self, chat, text="", picture=None, button="", group=False, mention=False, **more):
        """Make an update with a fresh id. `more` adds to its message's fields."""
        number, reader = next(self._ids), {"id": abs(chat), "is_bot": False, "first_name": "Ada"}
        place = {"id": chat, "type": "supergroup" if group else "private"}
        message = {"message_id": number, "date": 1_780_000_000, "chat": place, "from": reader}
        if button:
            press = {"id": f"press{number}", "from": reader, "chat_instance": "1", "data": button}
            press["message"] = {**message, "from": BOT, "text": "A verdict", **more}
            return {"update_id": number, "callback_query": press}
        if picture is not None:
            message["photo"] = [self._photo(b"a thumbnail", 90), self._photo(picture, 1280)]
        if text := f"@{BOT['username']} {text}".strip() if mention else text:
            keys = ("text", "entities") if picture is None else ("caption", "caption_entities")
            message |= zip(keys, (text, _entities(text)), strict=True)
        if not (text or more or picture is not None):
            message["location"] = {"latitude": 25.0, "longitude": 121.5}
        return {"update_id": number, "message": message | more}

    def delivery(self, chat, text="", picture=None, button="", group=False, mention=False, **more):
        return self.signed(self.update(chat, text, picture, button, group, mention, **more))

    def signed(self, update):
        headers = {"Content-Type": "application/json", "X-Telegram-Bot-Api-Secret-Token": SECRET}
        return headers, json.dumps(update).encode()

    def queue(self, *arguments, **options):
        """Hold an update for getUpdates. Takes what `delivery` takes."""
        with self._changed:
            self._updates.append(self.update(*arguments, **options))
            self._changed.notify_all()

    def received(self, chat):
        with self._changed:
            return list(self._sent[chat])

    def fail_next(self, status, count=1, method="send"):
        """Fail calls whose name begins with `method`. Status 0 takes one, and then hangs up."""
        with self._changed:
            self._failures.extend([(method, status)] * count)

    def answer(self, path, form):
        """Give a request's status and body."""
        if path.startswith(f"/file/bot{TOKEN}/photos/"):
            return 200, self._files[path.rpartition("/")[2]]
        bot, _, method = path.rpartition("/")
        with self._changed:
            self.calls.append(method)
            status = None
            if self._failures and method.startswith(self._failures[0][0]):
                status = self._failures.popleft()[1]
            try:
                _require(bot == f"/bot{TOKEN}", "Unauthorized", 401)
                _require(not status, "Failed as asked", status)
                result = self._result(method, _fields(method, form))
                return 200 if status is None else 0, {"ok": True, "result": result}
            except ApiError as error:
                code, description = error.args
            if code in (400, 404) and not status and "too big" not in description:
                self.violations.append(f"{method}: {description}")
        wait = {"parameters": {"retry_after": self.retry_after}} if code == 429 else {}
        return code, {"ok": False, "error_code": code, "description": description, **wait}

    def _result(self, method, fields):
        match method:
            case "getMe":
                return self.bot
            case "getWebhookInfo":
                return self.webhook
            case "setWebhook":
                is_https = fields["url"].startswith("https://")
                _require(is_https, "bad webhook: An HTTPS URL must be provided for webhook")
                self.webhook["url"], self.webhook_secret = fields["url"], fields.get("secret_token")
                return True
            case "getUpdates":
                _require(not self.webhook["url"], "Conflict: webhook is active", 409)
                offset, seconds = fields.get("offset", 0), fields.get("timeout", 0)
                self._updates = [one for one in self._updates if one["update_id"] >= offset]
                self._changed.wait_for(lambda: self._updates, min(seconds, self.longest_poll))
                return self._updates[:100]
            case "getFile":
                _require((id := fields["file_id"]) in self._files, "invalid file_id")
                _require(len(self._files[id]) <= 20 * 2**20, "Bad Request: file is too big")
                return {"file_id": id, "file_unique_id": id, "file_path": f"photos/{id}"}
            case "answerCallbackQuery":
                self.answered_presses.append(fields["callback_query_id"])
                return True
        self._sent[fields["chat_id"]].append(_accepted(method, fields))
        chat = {"id": fields["chat_id"], "type": "private"}
        return {"message_id": next(self._ids), "date": 1_780_000_000, "chat": chat, "from": BOT}

    def _photo(self, data, side):
        self._files[id := uuid.uuid4().hex] = data
        return {"file_id": id, "file_unique_id": id, "width": side, "height": side}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = {
            "wsgi.input": self.rfile,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "CONTENT_LENGTH": self.headers.get("Content-Length", "0"),
        }
        _, form, files = parse_form_data(request)
        form = form.to_dict() | {name: file.read() for name, file in files.items()}
        status, body = self.server.app.answer(self.path, form)
        if not status:
            return
        is_file = isinstance(body, bytes)
        body = body if is_file else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "image/jpeg" if is_file else "application/json")
        self.send_header("Content-Length", str(len(body)))
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *_):
        pass


def _require(condition, description, status=400):
    if not condition:
        raise ApiError(status, description)


def _length(text):
    return len(text.encode("utf-16-le")) // 2


def _covered(units, entity):
    start, end = 2 * entity["offset"], 2 * (entity["offset"] + entity["length"])
    _require(0 <= start < end <= len(units), "an entity is outside the text")
    return units[start:end].decode("utf-16-le")


def _entities(text):
    return [
        {"type": one.lastgroup, "offset": _length(text[: one.start()]), "length": _length(one[0])}
        for one in CLICKABLE.finditer(text)
    ]


def _fields(method, form):
    _require(method in FIELDS, "Not Found", 404)
    required, optional = FIELDS[method]
    _require(required <= set(form) <= required | optional, f"wrong fields: {sorted(form)}")
    return {
        name: value if name in STRINGS or isinstance(value, bytes) else json.loads(value)
        for name, value in form.items()
    }


def _accepted(method, fields):
    text, picture = fields.get("text", ""), fields.get("photo") or fields.get("document")
    if method == "sendMessage":
        _require(text.strip() and _length(text) <= 4096, "the text is empty or too long")
        _require(len(fields.get("entities", [])) <= 100, "too many entities")
        for entity in fields.get("entities", []):
            try:
                _covered(text.encode("utf-16-le"), entity)
            except UnicodeDecodeError:
                raise ApiError(400, "an entity ends in the middle of a character") from None
    else:
        most = (10 if method == "sendPhoto" else 50) * 2**20
        _require(isinstance(picture, bytes) and 0 < len(picture) <= most, "no file, or too large")
    if method == "sendPhoto":
        try:
            sides = Image.open(BytesIO(picture)).size
        except OSError:
            raise ApiError(400, "IMAGE_PROCESS_FAILED") from None
        _require(sum(sides) <= 10_000 and max(sides) <= 20 * min(sides), "PHOTO_INVALID_DIMENSIONS")
    rows = fields.get("reply_markup", {}).get("inline_keyboard", [])
    buttons = [button for row in rows for button in row]
    _require(len(buttons) <= 100 and all(len(row) <= 8 for row in rows), "too many buttons")
    for button in buttons:
        _require(button.get("text"), "a button has no text")
        _require(1 <= len(button.get("callback_data", "").encode()) <= 64, "BUTTON_DATA_INVALID")
    payloads = [button["callback_data"] for button in buttons]
    return Sent(text.replace("\u2060", ""), payloads, picture, method, fields)
