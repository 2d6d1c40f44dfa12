import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import pytest

from claimlight.library.sources import connections


@dataclass
class Request:
    path: str
    query: dict
    headers: Message
    body: bytes
    status: int = 0


class Publisher(ThreadingHTTPServer):
    """A web server on loopback. It serves what was `put`, with ETags, and 404 for the rest."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes, self.requests = {}, []

    def put(self, path, body="", status=200, headers=None):
        """Serve text, bytes, JSON or an iterator's chunks at a path, and return its address.

        A function is given the request, and returns a body or a (body, status, headers) tuple.
        A header set to None is left out.
        """
        self.routes[path] = body, status, headers or {}
        return self.url + path

    def remove(self, path):
        del self.routes[path]

    def asked(self):
        """Give the path and status of each request since the last call."""
        requests, self.requests = self.requests, []
        return [(one.path, one.status) for one in requests]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(url.path, dict(parse_qsl(url.query)), self.headers, sent)
        self.server.requests.append(request)
        body, status, headers = self.server.routes.get(url.path, ("Not found", 404, {}))
        if callable(body):
            made = body(request)
            body, status, headers = made if isinstance(made, tuple) else (made, status, headers)
        if isinstance(body, dict | list):
            body = json.dumps(body, ensure_ascii=False)
        if not isinstance(body, Iterator):
            data = body.encode() if isinstance(body, str) else body
            usual = {"ETag": f'"{sha256(data).hexdigest()}"', "Content-Length": len(data)}
            body, headers = [data], usual | headers
        tag = headers.get("ETag")
        if status == 200 and tag and tag == self.headers.get("If-None-Match"):
            body, status = [], 304
        request.status = status
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
            self.wfile.writelines(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Publisher() as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def publisher(monkeypatch):
    """A stand-in for a publisher or an API. Retries do not wait."""
    monkeypatch.setattr(connections, "BACKOFF_SECONDS", 0)
    with serving() as server:
        yield server


@pytest.fixture
def bystander():
    """A second server, which a source should not be able to reach."""
    with serving() as server:
        yield server
