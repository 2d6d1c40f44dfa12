"""WhatsApp, through Meta's Cloud API.

pywa makes the requests. Webhooks are read here, since pywa reads only the first message of each.
"""

import hmac
import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import timedelta
from typing import Any, Self

import httpx
import pywa
from pywa import errors, types

from claimlight.channels.channel import (
    Channel,
    ForgedError,
    Incoming,
    Outgoing,
    RefusedError,
    TryLaterError,
)
from claimlight.channels.whatsapp_layout import messages_of
from claimlight.chat.reply_types import Reply
from claimlight.errors import InputError, PictureTooLargeError
from claimlight.pictures.opening import LARGEST_BYTES
from claimlight.settings import Settings

VERSION = "23.0"
TIMEOUT = httpx.Timeout(30, connect=5)
MEDIA_HOST = re.compile(r"lookaside\.fbsbx\.com|[\w.-]+\.(?:fbcdn|whatsapp)\.net")

# Rate limits and outages that may come with status 400, and the seconds to wait after each.
WAITS = {2: 0, 4: 60, 80007: 60, 130429: 1, 131000: 0, 131016: 0, 131056: 6, 131057: 60}
NOT_MESSAGES = ("reaction", "system", "edit", "revoke")
COMMANDS = {"/start": "hello", "/help": "help"}


class WhatsApp(Channel):
    name = "whatsapp"
    push_window = timedelta(hours=24)

    def __init__(self, settings: Settings) -> None:
        # An access token may be replaced often, and the app's secret is not.
        self.secret = settings.whatsapp_app_secret
        self._settings = settings
        self._session = httpx.Client(
            timeout=TIMEOUT, event_hooks={"request": [self._check_host], "response": [_check_busy]}
        )
        self._client = pywa.WhatsApp(
            settings.whatsapp_phone_number_id, settings.whatsapp_token, session=self._session
        )
        # After pywa, which sets an address of its own.
        self._session.base_url = httpx.URL(f"{settings.whatsapp_api_url.rstrip('/')}/v{VERSION}")
        # Its debugging lines hold readers' numbers and words.
        logging.getLogger("pywa").setLevel(logging.ERROR)

    @classmethod
    def configured(cls, settings: Settings) -> Self | None:
        names = ("token", "app_secret", "verify_token", "phone_number_id")
        values = {
            f"CLAIMLIGHT_WHATSAPP_{name.upper()}": getattr(settings, f"whatsapp_{name}")
            for name in names
        }
        if not any(values.values()):
            return None
        if missing := [variable for variable, value in values.items() if not value]:
            raise InputError(f"WhatsApp also needs {', '.join(missing)}")
        if not re.fullmatch(r"[!-~]+", settings.whatsapp_token):
            raise InputError("CLAIMLIGHT_WHATSAPP_TOKEN has a character that no token has")
        if not re.fullmatch(r"[0-9]+", settings.whatsapp_phone_number_id):
            raise InputError("CLAIMLIGHT_WHATSAPP_PHONE_NUMBER_ID is an id, not the phone number")
        return cls(settings)

    def handshake(self, query: Mapping[str, str]) -> str:
        knows_it = _same(query.get("hub.verify_token", ""), self._settings.whatsapp_verify_token)
        challenge = query.get("hub.challenge", "")
        if not (knows_it and query.get("hub.mode") == "subscribe" and challenge):
            raise ForgedError("this is not WhatsApp's handshake with the verify token")
        return challenge

    def receive(self, headers: Mapping[str, str], body: bytes) -> list[Incoming]:
        given = {name.lower(): value for name, value in headers.items()}
        if not _same(given.get("x-hub-signature-256", ""), f"sha256={self._signature(body)}"):
            raise ForgedError("the request does not have WhatsApp's signature")
        try:
            payload = json.loads(body)
        except (ValueError, RecursionError):
            return []
        return [
            incoming
            for entry in _list(payload, "entry")
            for change in _list(entry, "changes")
            if _text(change, "field") == "messages"
            and _text(change, "value", "metadata", "phone_number_id") == self._client.phone_id
            for message in _list(change, "value", "messages")
            if (incoming := _read(message, change["value"]["metadata"]))
        ]

    def download(self, picture: str) -> bytes:
        content = bytearray()
        with _classified(may_repeat=True):
            url = self._client.get_media_url(picture).url
            with closing(self._client.stream_media(url)) as chunks:
                for chunk in chunks:
                    content += chunk
                    if len(content) > LARGEST_BYTES:
                        raise PictureTooLargeError(f"the picture is over {LARGEST_BYTES >> 20} MB")
        return bytes(content)

    def compose(self, replies: Sequence[Reply], to: Incoming) -> list[Outgoing]:
        messages = [
            {"to": to.chat, **message}
            for reply in replies
            for message in messages_of(reply, with_buttons=not to.is_in_a_group)
        ]
        # Forwards come several at a time, so an answer says which one it is for.
        if messages and to.handle and not to.button:
            messages[0]["quotes"] = to.handle
        return messages

    def send(self, message: Outgoing, picture: bytes | None) -> None:
        to, quotes = message["to"], message.get("quotes")
        if "picture_url" not in message:
            with _classified(may_repeat=False):
                self._client.send_message(
                    to, message["text"], buttons=_buttons(message), reply_to_message_id=quotes
                )
        elif picture:
            name = "marked.jpg"
            with _classified(may_repeat=True):
                media = self._client.upload_media(picture, "image/jpeg", name)
            with _classified(may_repeat=False):
                if message["tall"]:
                    self._client.send_document(to, media, filename=name, reply_to_message_id=quotes)
                else:
                    self._client.send_image(to, media, reply_to_message_id=quotes)

    def diagnose(self) -> Iterator[tuple[bool, str]]:
        # Meta checks this proof of the app's secret whenever a request has one.
        proof = {"appsecret_proof": self._signature(self._settings.whatsapp_token.encode())}
        try:
            with _classified(may_repeat=True):
                number = self._client.get_business_phone_number()
                is_proved = self._session.get(f"/{number.id}", params=proof).is_success
        except RefusedError as error:
            yield False, f"{error}; check the token and the phone number id"
            return
        except TryLaterError as error:
            yield False, str(error)
            return
        yield True, f"the token works for {number.verified_name}"
        yield is_proved, f"the app secret {'is' if is_proved else 'is not'} that of the token's app"
        hooks = number.webhook_configuration or {}
        hook = hooks.get("phone_number") or hooks.get("whatsapp_business_account")
        hook = hook or hooks.get("application") or "not set"
        public, route = self._settings.public_url, f"/channels/{self.name}"
        if hook == public + route if public else hook.endswith(route):
            yield True, f"the webhook is {hook}"
        else:
            yield False, f"the webhook is {hook}; set it to {public or 'https://YOUR-SITE'}{route}"

    def _signature(self, content: bytes) -> str:
        return hmac.new(self.secret.encode(), content, "sha256").hexdigest()

    def _check_host(self, request: httpx.Request) -> None:
        """Refuse a media address or a redirect that would take the token away from Meta."""
        url, api = request.url, self._session.base_url
        is_media = url.scheme == "https" and MEDIA_HOST.fullmatch(url.host)
        if not is_media and (url.scheme, url.netloc) != (api.scheme, api.netloc):
            raise RefusedError("WhatsApp named a host that is not its own")


def _read(message: Any, metadata: Any) -> Incoming | None:
    """Read one message. A reader with a username may have a user id and no phone number."""
    own_number = re.sub(r"\D", "", _text(metadata, "display_phone_number"))
    identifier, kind = _text(message, "id"), _text(message, "type")
    sender = _text(message, "from") or _text(message, "from_user_id")
    is_no_message = kind in NOT_MESSAGES or _text(message, "unsupported", "type") in NOT_MESSAGES
    if not identifier or sender in ("", own_number) or is_no_message:
        return None
    text = _text(message, kind, "body") or _text(message, kind, "caption")
    group, mentions = _text(message, "group_id"), 0
    if group and own_number:
        text, mentions = re.subn(rf"(?<!\w)@\+?{own_number}(?!\d) ?", "", text, flags=re.ASCII)
    command = "hello" if kind == "request_welcome" else COMMANDS.get(text.strip().lower())
    is_a_picture = kind == "image" or _text(message, "document", "mime_type").startswith("image/")
    button = _text(message, "interactive", _text(message, "interactive", "type"), "id")
    is_a_reply = bool(own_number) and _text(message, "context", "from") == own_number
    return Incoming(
        id=identifier,
        chat=group or sender,
        sender=sender,
        text=command or text,
        picture=_text(message, kind, "id") if is_a_picture else "",
        button=button,
        handle=identifier,
        is_in_a_group=bool(group),
        is_addressed=not group or bool(mentions or command or button or is_a_reply),
    )


def _at(node: Any, *path: str) -> Any:
    for key in path:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _text(node: Any, *path: str) -> str:
    found = _at(node, *path)
    # JSON can hold half of an emoji, which could not be stored.
    return found.encode(errors="replace").decode() if isinstance(found, str) else ""


def _list(node: Any, *path: str) -> list[Any]:
    found = _at(node, *path)
    return found if isinstance(found, list) else []


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def _buttons(message: Outgoing) -> list[types.Button] | types.SectionList:
    if "rows" not in message:
        return [types.Button(*button) for button in message.get("buttons", ())]
    rows = [types.SectionRow(*row) for row in message["rows"]]
    return types.SectionList(message["menu"], [types.Section(message["menu"], rows)])


def _check_busy(response: httpx.Response) -> None:
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
        wait = response.headers.get("Retry-After", "")
        cause = f"WhatsApp answered {response.status_code}"
        raise TryLaterError(cause, int(wait) if wait.isdecimal() else 0)


@contextmanager
def _classified(*, may_repeat: bool) -> Iterator[None]:
    """Raise TryLaterError or RefusedError, without Meta's own words, which may name a reader.

    Sending has no idempotency key, so a message that may have arrived is not sent again.
    """
    try:
        yield
    except errors.WhatsAppError as error:
        cause = f"WhatsApp gave error {error.code} ({type(error).__name__})"
        if error.code in WAITS or error.is_transient:
            raise TryLaterError(cause, WAITS.get(error.code, 0)) from None
        raise RefusedError(cause) from None
    except httpx.TransportError as error:
        unsent = httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout | httpx.ProxyError
        if may_repeat or isinstance(error, unsent):
            raise TryLaterError(f"WhatsApp was not reached ({type(error).__name__})") from None
        raise RefusedError("WhatsApp did not say whether it took a message") from None
    except httpx.HTTPStatusError as error:
        raise RefusedError(f"WhatsApp answered {error.response.status_code}") from None
    except (httpx.HTTPError, httpx.InvalidURL, json.JSONDecodeError, LookupError, TypeError):
        raise RefusedError("WhatsApp's answer could not be read") from None
