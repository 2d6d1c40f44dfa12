"""Fetch what a feed names: on its own site only, and as that site's robots.txt allows."""

import time
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress

import regex
from protego import Protego

from claimlight.errors import ClaimlightError
from claimlight.library.sources.client import AGENT, Client, parsed
from claimlight.library.sources.replies import SMALL, Limit, Reply

CRAWL_SECONDS = 600


class Site:
    """The hosts of `homes`, with or without www, and their subdomains, for one reading."""

    def __init__(self, client: Client, homes: Iterable[str]) -> None:
        self._client = client
        self._domains = {regex.sub(r"^www\.(?=.+\..)", "", _host(home)) for home in homes} - {""}
        self._robots: dict[str, Protego | None] = {}
        self._deadline = time.monotonic() + CRAWL_SECONDS
        self._next_turn = 0.0

    def has_time(self) -> bool:
        return max(time.monotonic(), self._next_turn) < self._deadline

    def holds(self, url: str) -> bool:
        host = f".{_host(url)}"
        return any(host.endswith(f".{domain}") for domain in self._domains)

    def fetch(
        self, url: str, validators: Mapping[str, str] | None, limit: Limit = SMALL
    ) -> AbstractContextManager[Reply]:
        time.sleep(max(self._next_turn - time.monotonic(), 0))
        return self._client.fetch(url, validators, limit=limit, check=self._check)

    def _check(self, url: str) -> None:
        if not self.holds(url):
            raise ClaimlightError("it is on another site")
        address = parsed(url)
        origin = f"{address.scheme}://{address.netloc}"
        if origin not in self._robots:
            # One failure is enough for this reading.
            self._robots[origin] = None
            self._robots[origin] = self._read_robots(origin)
        robots = self._robots[origin]
        if robots is None:
            raise ClaimlightError("the site's robots.txt could not be read")
        if not robots.can_fetch(url, AGENT):
            raise ClaimlightError("robots.txt forbids it")
        self._next_turn = time.monotonic() + (robots.crawl_delay(AGENT) or 0)

    def _read_robots(self, origin: str) -> Protego | None:
        """Read a site's rules. It has none if the file is missing, but not if the server fails."""
        with self._client.fetch(f"{origin}/robots.txt") as reply:
            if reply.status == 429 or reply.status >= 500:
                return None
            return Protego.parse(reply.text() if reply.status == 200 else "")


def _host(url: str) -> str:
    with suppress(ClaimlightError):
        return parsed(url).host or ""
    return ""
