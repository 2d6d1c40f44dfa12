"""Download from a source, within limits of time and size, and only from where it may lead."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urljoin

import requests
from urllib3.exceptions import HTTPError, ProtocolError
from urllib3.util import Url, parse_url

from claimlight.errors import ClaimlightError
from claimlight.library.sources import connections
from claimlight.library.sources.reading import Reading
from claimlight.library.sources.replies import DAMAGED, SMALL, Limit, Reply, save, unpack

AGENT = "claimlight"
SILENT_SECONDS = 30
MAX_REDIRECTS = 5

_HEADERS = {"User-Agent": f"{AGENT}/{version('claimlight')}", "Accept-Encoding": "gzip"}
_PERMANENT, _TEMPORARY = (301, 308), (302, 303, 307)


class Client:
    """Fetches for one reading. Only the subscribed address is sent the `keys`, as headers."""

    def __init__(self, reading: Reading, keys: Mapping[str, str] | None = None) -> None:
        self._home = parsed(reading.url)
        self._keys = {name: key.strip() for name, key in (keys or {}).items() if key}
        if not all(key.isascii() and key.isprintable() for key in self._keys.values()):
            raise ClaimlightError("the key or id holds a character that cannot be sent")
        # Remembered, so that a public name cannot later be pointed at the desk's own network.
        if "is_private" not in reading.state and (found := connections.addresses(self.host)):
            reading.state["is_private"] = not any(map(connections.is_public, found))
        self._is_private = reading.state.get("is_private", False)

    @property
    def host(self) -> str:
        return self._home.host or ""

    def quote(self, said: object) -> str:
        """Make a server's words fit for an error: one short line, with no key."""
        text = str(said)
        for key in self._keys.values():
            text = text.replace(key, "…")
        return "".join(filter(str.isprintable, " ".join(text.split())))[:200]

    @contextmanager
    def fetch(
        self,
        url: str,
        validators: Mapping[str, str] | None = None,
        *,
        limit: Limit = SMALL,
        post: Any = None,
        check: Callable[[str], None] | None = None,
    ) -> Iterator[Reply]:
        """Get an address, or `post` JSON to it. `check` may refuse it or any redirect's."""
        is_trusted, is_diverted = self._is_private, False
        with TemporaryDirectory(prefix="claimlight-") as folder:
            path = Path(folder, "body")
            for _ in range(MAX_REDIRECTS + 1):
                target = parsed(url)
                is_home = (target.host, target.port) == (self.host, self._home.port)
                is_trusted = is_trusted and is_home
                if check:
                    check(target.url)
                headers = {**_HEADERS, **(validators or {})}
                if is_home and target.scheme in (self._home.scheme, "https"):
                    headers |= self._keys
                request = requests.Request(
                    "POST" if post else "GET", target.url, headers, json=post
                )
                try:
                    response = _download(request, path, limit, is_trusted)
                    location = response.headers.get("Location")
                    if response.status_code not in _PERMANENT + _TEMPORARY or not location:
                        break
                    url = urljoin(target.url, location.encode("latin-1").decode())
                except (ClaimlightError, HTTPError, OSError, ValueError) as error:
                    # The libraries' own messages repeat the address and headers, secrets and all.
                    raise ClaimlightError(f"{target.host} {_cause(error)}") from None
                is_diverted |= response.status_code in _TEMPORARY
            else:
                raise ClaimlightError(f"{self.host} redirects more than {MAX_REDIRECTS} times")
            yield Reply(target.url, response.status_code, response.headers, path, is_diverted)


def parsed(url: str) -> Url:
    """Parse a web address just as the request for it will."""
    try:
        found = parse_url(requests.Request("GET", url).prepare().url or "")
    except ValueError:
        found = Url()
    if found.scheme not in ("http", "https") or not found.host:
        raise ClaimlightError("the address is not an http or https link")
    is_usual = (found.scheme, found.port) in (("http", 80), ("https", 443))
    return found._replace(port=None) if is_usual else found


def _download(
    request: requests.Request, path: Path, limit: Limit, may_be_private: bool
) -> requests.Response:
    url = str(request.url)
    found = [] if may_be_private else connections.addresses(parsed(url).host or "")
    if not all(map(connections.is_public, found)):
        raise ClaimlightError(connections.PRIVATE)
    # A session would send it with the logins in .netrc, and read a redirect's body without limit.
    settings = requests.Session().merge_environment_settings(url, {}, True, None, None)
    with closing(connections.Connections(limit.seconds, may_be_private)) as adapter:
        try:
            with adapter.send(request.prepare(), timeout=SILENT_SECONDS, **settings) as response:
                save(response.raw, path, limit)
        finally:
            if adapter.is_late:
                raise ClaimlightError(f"took longer than {limit.seconds:g} seconds")
    # Once for the transfer, and once for a .gz file.
    for _ in range(2):
        unpack(path, limit)
    return response


def _cause(error: Exception) -> str:
    causes: dict[type | tuple[type, ...], str] = {
        ClaimlightError: str(error),
        requests.exceptions.SSLError: "could not be reached securely; check its certificate",
        requests.ConnectionError: "could not be reached, or did not answer",
        ProtocolError: DAMAGED,
        (HTTPError, requests.RequestException, ValueError): "did not send a whole, valid reply",
        OSError: f"could not be downloaded from: {getattr(error, 'strerror', '')}",
    }
    return next(cause for kind, cause in causes.items() if isinstance(error, kind))
