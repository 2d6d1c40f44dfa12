"""LINE's Messaging API, as specified in github.com/line/line-openapi.

LINE's SDK is not used, since it would hold python-dateutil below version 3.
"""

import hmac
import json
from base64 import b64encode
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self
from urllib.parse import quote
from uuid import uuid4

import requests
from urllib3.exceptions import ConnectTimeoutError

from claimlight.channels.channel import (
    Channel,
    ForgedError,
    Incoming,
    Outgoing,
    RefusedError,
    TryLaterError,
)
from claimlight.channels.line_json import Json, image, incoming_of, messages_of
from claimlight.chat.reply_types import Reply
from claimlight.errors import InputError, PictureTooLargeError
from claimlight.pictures.opening import LARGEST_BYTES
from claimlight.settings import Settings

API, CONTENT_API = "https://api.line.me", "https://api-data.line.me"
CONNECT_SECONDS, READ_SECONDS = 5, 20
MESSAGES_IN_A_REQUEST = 5
LARGEST_PREVIEW_BYTES = 10**6
OWN_MESSAGES_REMEMBERED = 10_000


class _SpentTokenError(RefusedError):
    """A reply token has been used or has expired. LINE does not say which."""


class _UncertainError(TryLaterError):
    """A request failed, but LINE may have acted on it."""


class Line(Channel):
    name = "line"

    def __init__(self, settings: Settings) -> None:
        self.secret = settings.line_secret
        self._token = settings.line_token
        self._public_url = settings.public_url
        self._api = settings.line_api_url.rstrip("/") or API
        self._content_api = settings.line_api_url.rstrip("/") or CONTENT_API
        # A quotation gives the id of what it quotes, but not the author.
        self._own_messages: deque[str] = deque(maxlen=OWN_MESSAGES_REMEMBERED)

    @classmethod
    def configured(cls, settings: Settings) -> Self | None:
        tokens = {"TOKEN": settings.line_token, "SECRET": settings.line_secret}
        if not any(tokens.values()):
            return None
        for name, token in tokens.items():
            if not token:
                raise InputError(f"LINE also needs CLAIMLIGHT_LINE_{name}")
            if not (token.isascii() and token.isprintable()):
                raise InputError(f"CLAIMLIGHT_LINE_{name} has a stray character: copy it again")
        return cls(settings)

    def receive(self, headers: Mapping[str, str], body: bytes) -> list[Incoming]:
        given = {name.lower(): value for name, value in headers.items()}.get("x-line-signature", "")
        signature = b64encode(hmac.digest(self.secret.encode(), body, "sha256"))
        if not hmac.compare_digest(given.encode(), signature):
            raise ForgedError("the signature does not match CLAIMLIGHT_LINE_SECRET")
        match _parsed(body):
            case {"events": list(events)}:
                return [one for event in events if (one := incoming_of(event, self._own_messages))]
        return []

    def download(self, picture: str) -> bytes:
        url = f"{self._content_api}/v2/bot/message/{quote(picture, safe='')}/content"
        return self._request("GET", url)

    def compose(self, replies: Sequence[Reply], to: Incoming) -> list[Outgoing]:
        """Put a turn into one request if it fits. Only the first can use the reply token."""
        url, pictured, quoted = "", [], []
        for reply in replies:
            picture = reply.picture if reply.type == "check" else None
            words = messages_of(replace(reply, picture=None) if reply.type == "check" else reply)
            quoted += words
            if picture and picture.url.startswith("https://") and not url:
                url = picture.url
                pictured += [image(url), *messages_of(reply)]
            else:
                pictured += words
        most = MESSAGES_IN_A_REQUEST
        batches: list[Outgoing] = [
            {"to": to.chat, "messages": quoted[at : at + most], "retry_key": str(uuid4())}
            for at in range(0, len(quoted), most)
        ]
        if batches and to.handle:
            batches[0]["reply_token"] = to.handle
        if url and max(len(pictured), len(quoted)) <= most:
            batches[0] |= {"picture_url": url, "with_picture": pictured}
        return batches

    def send(self, message: Outgoing, picture: bytes | None) -> None:
        """Reply, or push if the token has expired.

        It notes in `message` what the next attempt must know, so store that again after a failure.
        """
        if not picture or len(picture) > LARGEST_PREVIEW_BYTES:
            message.pop("with_picture", None)
        messages = message.get("with_picture", message["messages"])
        if token := message.get("reply_token"):
            try:
                return self._post("reply", {"replyToken": token, "messages": messages})
            except _UncertainError:
                message["may_have_replied"] = True
                raise
            except _SpentTokenError:
                if message.get("may_have_replied"):
                    raise RefusedError("LINE may have taken this reply already") from None
                del message["reply_token"]
        push = {"to": message["to"], "messages": messages}
        return self._post("push", push, {"X-Line-Retry-Key": message["retry_key"]})

    def diagnose(self) -> Iterator[tuple[bool, str]]:
        step = "CLAIMLIGHT_LINE_TOKEN"
        try:
            bot = self._ask("info")
            yield True, f"The token is that of {bot['displayName']} ({bot['basicId']})"
            step = "The monthly allowance"
            yield self._allowance()
            if not self._public_url.startswith("https://"):
                yield False, "Pictures cannot be sent until CLAIMLIGHT_PUBLIC_URL is https"
            step = "The webhook URL in LINE's console"
            yield from self._webhook()
        except (RefusedError, TryLaterError) as error:
            yield False, f"{step} could not be checked: {error}"

    def _allowance(self) -> tuple[bool, str]:
        most = self._ask("message/quota").get("value")
        used = self._ask("message/quota/consumption")["totalUsage"]
        limit = "no limit" if most is None else f"a limit of {most:,}"
        return most is None or used < most, f"{used:,} pushes used this month, with {limit}"

    def _webhook(self) -> Iterator[tuple[bool, str]]:
        webhook = self._ask("channel/webhook/endpoint")
        url, wanted = webhook["endpoint"], f"{self._public_url}/channels/{self.name}"
        is_ours = url == wanted if self._public_url else url.endswith(wanted)
        yield is_ours, f"The webhook URL is {url}" + ("" if is_ours else f", not {wanted}")
        yield webhook["active"], f"'Use webhook' is {'on' if webhook['active'] else 'off'}"
        test = self._ask("channel/webhook/test", "POST", json={})
        if test.get("success"):
            yield True, "The server accepted LINE's test event"
        else:
            cause = f"{test['reason']} ({test['detail']})"
            yield False, f"LINE's test event failed: {cause}. Check the server and its secret"

    def _post(self, kind: str, body: Json, headers: Mapping[str, str] = {}) -> None:
        answer = self._ask(f"message/{kind}", "POST", json=body, headers=headers)
        self._own_messages.extend(one["id"] for one in answer.get("sentMessages", []))

    def _ask(self, path: str, method: str = "GET", **options: Any) -> Json:
        answer = _parsed(self._request(method, f"{self._api}/v2/bot/{path}", **options))
        if not isinstance(answer, dict):
            raise _UncertainError("LINE's answer was not JSON")
        return answer

    def _request(
        self, method: str, url: str, headers: Mapping[str, str] = {}, json: Json | None = None
    ) -> bytes:
        """Make one request. Errors quote nothing, as LINE's may repeat an id or a text."""
        try:
            with requests.request(
                method,
                url,
                headers={"Authorization": f"Bearer {self._token}", **headers},
                json=json,
                timeout=(CONNECT_SECONDS, READ_SECONDS),
                allow_redirects=False,
                stream=True,
            ) as response:
                body = bytearray()
                for chunk in response.iter_content(2**16):
                    body += chunk
                    if len(body) > LARGEST_BYTES:
                        raise PictureTooLargeError(f"the picture is over {LARGEST_BYTES >> 20} MB")
        except requests.RequestException as error:
            # urllib3 counts a refused connection and an unknown host among these.
            if error.args and isinstance(getattr(error.args[0], "reason", 0), ConnectTimeoutError):
                raise TryLaterError("LINE cannot be reached") from None
            raise _UncertainError(f"LINE did not answer ({type(error).__name__})") from None
        _raise_for_status(response, bytes(body))
        return bytes(body)


def _raise_for_status(response: requests.Response, body: bytes) -> None:
    status = response.status_code
    # 409 says that a push with this retry key was accepted before.
    if status in (200, 409):
        return
    if status == 400 and b"Invalid reply token" in body:
        raise _SpentTokenError("the reply token is no longer valid")
    if status == 429 and b"monthly limit" in body:
        raise RefusedError("the LINE account has reached its monthly limit of pushes")
    # 202 says that a file is still being prepared.
    if status in (202, 429):
        wait = response.headers.get("Retry-After", "")
        raise TryLaterError(f"LINE is busy (HTTP {status})", int(wait) if wait.isdecimal() else 0)
    if status >= 500:
        raise _UncertainError(f"LINE failed (HTTP {status})")
    causes = {401: "does not accept the token", 404: "has no such thing", 410: "has deleted it"}
    raise RefusedError(f"LINE {causes.get(status, 'refused the request')} (HTTP {status})")


def _parsed(body: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(body)
    return None
