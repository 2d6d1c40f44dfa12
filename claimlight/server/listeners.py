"""Sockets, and WSGI servers on them."""

import errno
import os
import socket
from threading import Thread
from urllib.parse import urlsplit

from flask import Flask
from waitress import create_server
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from claimlight.errors import ClaimlightError

LOOPBACK = "127.0.0.1"
# No more of a body is kept. The web app's own limits are lower, and it words the refusal.
LARGEST_BODY = 16 * 1024 * 1024
# With Rasa's own, this stays under the 1,024 open files that a process usually may have.
MOST_CONNECTIONS = 500


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ClaimlightError(f"port {port} is in use; choose another with --port") from error
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise ClaimlightError(f"cannot listen on {host}, port {port}: {cause}") from error


def free_port() -> int:
    with listen(LOOPBACK, 0) as probe:
        return probe.getsockname()[1]


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_in_background(
    app: Flask, listener: socket.socket, threads: int, public_url: str = ""
) -> None:
    """Serve until the process ends, with a pool of threads for this app alone."""
    server = create_server(
        app,
        sockets=[listener],
        threads=threads,
        connection_limit=MOST_CONNECTIONS,
        asyncore_use_poll=True,
        url_prefix=urlsplit(public_url).path,
        # The app decides whose forwarding headers to believe, as waitress knows no ranges.
        clear_untrusted_proxy_headers=False,
        # Reading on is how it notices a client that has hung up.
        channel_request_lookahead=1,
    )
    server.channel_class = _Channel
    Thread(target=server.run, daemon=True).start()


class _BoundedBuffer(OverflowableBuffer):
    """Counts all of a body but keeps only its start, for the app to refuse by its length."""

    received = 0

    def append(self, data: bytes) -> None:
        self.received += len(data)
        if self.received <= LARGEST_BODY:
            super().append(data)

    def __len__(self) -> int:
        return self.received


class _Parser(HTTPRequestParser):
    def parse_header(self, header: bytes) -> None:
        super().parse_header(header)
        if self.body_rcv is not None:
            self.body_rcv.buf = _BoundedBuffer(self.adj.inbuf_overflow)


class _Channel(HTTPChannel):
    parser_class = _Parser
