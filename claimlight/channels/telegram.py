"""Telegram's Bot API, by long polling or by webhook.

The SDK reads updates and knows the limits. Its client is not used: it is asynchronous, cannot stop
a download at a size, and has httpx log each address, with the token in it, at the info level.
"""

import hmac
import json
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import Any, Self

import requests
from urllib3.exceptions import MaxRetryError

from claimlight.channels.channel import (
    Channel,
    ForgedError,
    Incoming,
    Outgoing,
    RefusedError,
    TryLaterError,
)
from claimlight.channels.telegram_messages import messages_of
from claimlight.channels.telegram_updates import Handle, read_update
from claimlight.chat.reply_types import Reply
from claimlight.errors import InputError, PictureTooLargeError
from claimlight.pictures.opening import LARGEST_BYTES
from claimlight.settings import Settings

SECRET_HEADER = "x-telegram-bot-api-secret-token"
UPDATES = ["message", "callback_query"]
WAIT_SECONDS, POLL_SECONDS, NAME_SECONDS, REFUSED_SECONDS = 20, 25, 3, 60
CAUSES = {
    401: "CLAIMLIGHT_TELEGRAM_TOKEN is wrong or revoked",
    403: "the bot is blocked, or may not write there",
    409: "the bot has a webhook, or is polled by another program too",
}


class Telegram(Channel):
    """Polls, unless it has a webhook secret."""

    name = "telegram"

    def __init__(self, settings: Settings) -> None:
        self.secret = settings.telegram_token
        self._webhook_secret = settings.telegram_webhook_secret
        self._webhook_url = settings.public_url and f"{settings.public_url}/channels/{self.name}"
        self._api_url = settings.telegram_api_url.rstrip("/")
        self._bot_id, self._bot_name = int(self.secret.partition(":")[0]), ""
        self._naming, self._has_asked_its_name = threading.Lock(), False
        self._offset: int | None = None

    @classmethod
    def configured(cls, settings: Settings) -> Self | None:
        if not (settings.telegram_token or settings.telegram_webhook_secret):
            return None
        if not re.fullmatch(r"(?a)\d+:[\w-]+", settings.telegram_token):
            raise InputError("CLAIMLIGHT_TELEGRAM_TOKEN needs BotFather's token, like 12345:AbC-d")
        if not re.fullmatch(r"(?a)[\w-]{0,256}", settings.telegram_webhook_secret):
            raise InputError(
                "CLAIMLIGHT_TELEGRAM_WEBHOOK_SECRET takes up to 256 of A-Z, a-z, 0-9, _ and -"
            )
        return cls(settings)

    def receive(self, headers: Mapping[str, str], body: bytes) -> list[Incoming]:
        given = {name.lower(): value for name, value in headers.items()}.get(SECRET_HEADER, "")
        if not (given and given.isascii() and hmac.compare_digest(given, self._webhook_secret)):
            raise ForgedError("the request does not have Telegram's webhook secret")
        try:
            update = json.loads(body)
        except (ValueError, RecursionError):
            return []
        # Without its name the bot misses only mentions, until it learns it from its next answer.
        with self._naming, suppress(TryLaterError, RefusedError):
            if not (self._bot_name or self._has_asked_its_name):
                self._has_asked_its_name = True
                self._introduce(NAME_SECONDS)
        return self._read([update])

    def poll(self) -> Iterator[list[Incoming]]:
        try:
            self._introduce()
            if self._webhook_secret and self._webhook_url:
                webhook = {"url": self._webhook_url, "secret_token": self._webhook_secret}
                self._call("setWebhook", {**webhook, "allowed_updates": UPDATES})
            while not self._webhook_secret:
                wanted = {"offset": self._offset, "timeout": POLL_SECONDS}
                seconds = POLL_SECONDS + WAIT_SECONDS
                updates = self._call("getUpdates", {**wanted, "allowed_updates": UPDATES}, seconds)
                yield self._read(updates)
                # An offset is not kept once used: after a quiet week, ids start again at random.
                self._offset = updates[-1]["update_id"] + 1 if updates else None
        except RefusedError as error:
            raise TryLaterError(str(error), REFUSED_SECONDS) from None

    def download(self, picture: str) -> bytes:
        path = self._call("getFile", {"file_id": picture}).get("file_path", "")
        url, data = f"{self._api_url}/file/bot{self.secret}/{path}", BytesIO()
        with (
            _reaching("a download"),
            requests.get(url, stream=True, timeout=WAIT_SECONDS, allow_redirects=False) as response,
        ):
            _check("a download", response)
            for chunk in response.iter_content(2**16):
                data.write(chunk)
                if data.tell() > LARGEST_BYTES:
                    raise _too_large()
        return data.getvalue()

    def compose(self, replies: Sequence[Reply], to: Incoming) -> list[Outgoing]:
        handle = Handle(*json.loads(to.handle or "[]"))
        place: Outgoing = {"chat_id": int(to.chat), "message_thread_id": handle.topic}
        messages = [{**one, **place} for reply in replies for one in messages_of(reply)]
        if messages and handle.message:
            quote = {"message_id": handle.message, "allow_sending_without_reply": True}
            messages[0]["reply_parameters"] = quote
        if handle.press:
            messages.insert(0, {"method": "answerCallbackQuery", "callback_query_id": handle.press})
        return messages

    def send(self, message: Outgoing, picture: bytes | None) -> None:
        fields = dict(message)
        method = fields.pop("method")
        if fields.pop("picture_url", ""):
            if picture:
                file = {method.removeprefix("send").lower(): ("marked.jpg", picture, "image/jpeg")}
                self._call(method, fields, files=file)
            return
        sent = self._call(method, fields)
        if method == "sendMessage" and sent.get("from", {}).get("id") == self._bot_id:
            self._bot_name = sent["from"]["username"]

    def diagnose(self) -> Iterator[tuple[bool, str]]:
        try:
            bot, webhook = self._introduce(), self._call("getWebhookInfo", {})
        except (TryLaterError, RefusedError) as error:
            yield False, str(error)
            return
        yield True, f"the token is that of @{self._bot_name}"
        yield self._diagnose_webhook(webhook["url"])
        if webhook.get("pending_update_count") and (fault := webhook.get("last_error_message")):
            yield False, f"messages are waiting, and the webhook's last error was: {fault}"
        if not bot.get("can_join_groups"):
            yield True, "it cannot be added to groups"
        elif bot.get("can_read_all_group_messages"):
            yield True, "privacy mode is off: in groups it sees every message"
        else:
            yield True, "privacy mode is on: in groups it sees only commands and replies to it"

    def _diagnose_webhook(self, url: str) -> tuple[bool, str]:
        if not self._webhook_secret:
            if url:
                return False, "it cannot poll while it has a webhook; call deleteWebhook"
            return True, "it polls, and needs no public address"
        if not url:
            return False, "it has no webhook yet; set CLAIMLIGHT_PUBLIC_URL and start the server"
        if self._webhook_url not in ("", url):
            return False, f"its webhook is not {self._webhook_url}; start the server to set it"
        return True, f"its webhook is {url}"

    def _introduce(self, seconds: float = WAIT_SECONDS) -> Any:
        bot = self._call("getMe", {}, seconds)
        self._bot_name = bot["username"]
        return bot

    def _read(self, updates: Sequence[Any]) -> list[Incoming]:
        return [one for raw in updates if (one := read_update(raw, self._bot_id, self._bot_name))]

    def _call(
        self, method: str, fields: Outgoing, seconds: float = WAIT_SECONDS, files: Any = None
    ) -> Any:
        form = {
            name: value if isinstance(value, str) else json.dumps(value)
            for name, value in fields.items()
            if value is not None
        }
        url = f"{self._api_url}/bot{self.secret}/{method}"
        with _reaching(method):
            response = requests.post(url, form, files=files, timeout=seconds, allow_redirects=False)
            _check(method, response)
            return response.json()["result"]


@contextmanager
def _reaching(what: str) -> Iterator[None]:
    """Classify a failure of the network, and drop its own words, which hold the token."""
    try:
        yield
    except requests.RequestException as error:
        never_left = any(isinstance(cause, MaxRetryError) for cause in error.args)
        # Telegram has no idempotency key, so a second try could answer twice.
        if what.startswith("send") and not never_left:
            raise RefusedError(f"Telegram did not confirm {what}, which may have arrived") from None
        raise TryLaterError(f"Telegram could not be reached for {what}") from None


def _check(what: str, response: requests.Response) -> None:
    if (status := response.status_code) == 200:
        return
    body = response.json() if "json" in response.headers.get("Content-Type", "") else {}
    if "file is too big" in (description := body.get("description", "")):
        raise _too_large()
    # Other methods' descriptions may quote a reader.
    cause = CAUSES.get(status, description if what == "setWebhook" else "")
    failure = f"Telegram answered {what} with {status}" + (cause and f": {cause}")
    if status in (409, 429) or status >= 500:
        raise TryLaterError(failure, body.get("parameters", {}).get("retry_after", 0))
    raise RefusedError(failure)


def _too_large() -> PictureTooLargeError:
    return PictureTooLargeError(
        f"the picture is over {LARGEST_BYTES // 2**20} MB; send a smaller one"
    )
