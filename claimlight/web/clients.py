"""Tell clients apart, behind proxies too."""

import hmac
import re
import secrets
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request
from werkzeug.middleware.proxy_fix import ProxyFix

from claimlight.settings import Settings

# Some proxies add the client's port.
_WITH_A_PORT = re.compile(r"^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$")
_ALIAS_KEY = secrets.token_bytes(16)


def behind_proxies(app: WSGIApplication, settings: Settings) -> WSGIApplication:
    """Believe the forwarding headers of trusted proxies alone, and the public URL's scheme."""
    proxied = ProxyFix(app, x_for=max(settings.proxy_count, 1), x_proto=1)

    def respond(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if settings.public_url:
            environ["wsgi.url_scheme"] = urlsplit(settings.public_url).scheme
            environ.pop("HTTP_X_FORWARDED_PROTO", None)
        peer = _parsed(environ.get("REMOTE_ADDR", ""))
        is_trusted = peer and any(peer in network for network in settings.trusted_proxy)
        return (proxied if is_trusted else app)(environ, start)

    return respond


def client() -> str:
    """Name this request's client. One IPv6 subscriber has a whole /64 of addresses."""
    address = _parsed(request.remote_addr or "")
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address or "unknown")


def client_alias() -> str:
    """Name the client to Rasa, which must not learn its address."""
    return hmac.digest(_ALIAS_KEY, client().encode(), "sha256")[:8].hex()


def has_hung_up() -> bool:
    return request.environ.get("waitress.client_disconnected", lambda: False)()


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(_WITH_A_PORT.sub(r"\1\2", text))
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
