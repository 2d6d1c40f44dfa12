"""Open the connections of one request: to permitted addresses only, and for a limited time."""

import ipaddress
import socket
from contextlib import suppress
from threading import Timer
from typing import Any

from requests.adapters import HTTPAdapter
from urllib3.exceptions import MaxRetryError
from urllib3.util import Retry

from claimlight.errors import ClaimlightError

RETRIES = 2
BACKOFF_SECONDS = 1.0
LONGEST_RETRY_AFTER = 60

PRIVATE = "leads to a private address, which a source may not do"

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return ip.is_global and not ip.is_multicast


def addresses(host: str) -> list[str]:
    """Look a host up. None is found where only a proxy knows it."""
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host.strip("[]"), None)]
    except (OSError, UnicodeError):
        return []


class _Retry(Retry):
    """Gives up, instead of coming back early, when told to wait longer than we can."""

    def increment(self, *args: Any, **kwargs: Any) -> Any:
        response = kwargs.get("response")
        if response and (self.get_retry_after(response) or 0) > LONGEST_RETRY_AFTER:
            raise MaxRetryError(kwargs["_pool"], "")
        return super().increment(*args, **kwargs)


class Connections(HTTPAdapter):
    """An adapter that retries, checks whom it reached, and cuts its sockets after `seconds`."""

    def __init__(self, seconds: float, may_be_private: bool) -> None:
        retry = _Retry(
            RETRIES,
            other=0,
            allowed_methods=None,
            status_forcelist=(429, 500, 502, 503, 504),
            backoff_factor=BACKOFF_SECONDS,
            raise_on_status=False,
        )
        super().__init__(max_retries=retry)
        self.is_late = False
        self._may_be_private = may_be_private
        self._sockets: list[socket.socket] = []
        # A socket's own timeout starts again with every byte.
        self._timer = Timer(seconds, self._cut)
        self._timer.daemon = True
        self._timer.start()

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        admit = self._admit

        class Watched(pool.ConnectionCls):
            def _new_conn(self) -> socket.socket:
                # Kept at once, so that urllib3 closes it if it is refused.
                self.sock = super()._new_conn()
                admit(self.sock, is_proxy=pool.proxy is not None)
                return self.sock

        pool.ConnectionCls = Watched
        return pool

    def close(self) -> None:
        self._timer.cancel()
        super().close()
        for one in self._sockets:
            one.close()

    def _admit(self, opened: socket.socket, is_proxy: bool) -> None:
        # A name can give a public address when it is checked, and a private one a moment later.
        if not (is_proxy or self._may_be_private or is_public(opened.getpeername()[0])):
            raise ClaimlightError(PRIVATE)
        # TLS takes the original over.
        self._sockets.append(opened.dup())
        if self.is_late:
            raise TimeoutError

    def _cut(self) -> None:
        self.is_late = True
        for one in self._sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
