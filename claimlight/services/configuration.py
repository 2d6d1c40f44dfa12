"""How a server is set up, from the environment. docs/deploying.md describes each setting."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, urlsplit

from claimlight.errors import InputError

LOG_LEVELS = ("info", "warning", "error")
REDIS_SECONDS = 5
DEFAULT_PORTS = {"http": 80, "https": 443}

_WEB_ADDRESS = re.compile(r"(?ai)https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?(?:/[\w./~-]*)?")


@dataclass(frozen=True)
class Configuration:
    rate_limit: int = 120
    redis_url: str | None = None
    trusted_proxy: str | None = None
    proxy_count: int = 1
    log_level: str = "warning"
    log_text: bool = False
    allowed_origins: frozenset[str] = frozenset()
    public_url: str | None = None
    editor_password: str | None = field(default=None, repr=False)

    @classmethod
    def from_environment(cls) -> "Configuration":
        redis_url, level = _setting("REDIS_URL"), (_setting("LOG_LEVEL") or cls.log_level).lower()
        if redis_url and not redis_url.startswith(("redis://", "rediss://")):
            raise InputError("CLAIMLIGHT_REDIS_URL must begin redis:// or rediss://")
        if level not in LOG_LEVELS:
            raise InputError(f"CLAIMLIGHT_LOG_LEVEL must be one of: {', '.join(LOG_LEVELS)}")
        origins = (_setting("ALLOWED_ORIGINS") or "").replace(",", " ").split()
        public_url = _setting("PUBLIC_URL")
        return cls(
            rate_limit=_whole_number("RATE_LIMIT", cls.rate_limit),
            redis_url=redis_url,
            trusted_proxy=_setting("TRUSTED_PROXY"),
            proxy_count=max(_whole_number("PROXY_COUNT", cls.proxy_count), 1),
            log_level=level,
            log_text=_setting("LOG_TEXT") == "1",
            allowed_origins=frozenset(map(_origin, origins)),
            public_url=public_url and _address("PUBLIC_URL", public_url).geturl().rstrip("/"),
            editor_password=_setting("EDITOR_PASSWORD"),
        )


def _setting(name: str) -> str | None:
    return os.environ.get(f"CLAIMLIGHT_{name}", "").strip() or None


def _whole_number(name: str, default: int) -> int:
    if not (text := _setting(name) or str(default)).isdecimal():
        raise InputError(f"CLAIMLIGHT_{name} must be a whole number, not {text}")
    return int(text)


def _origin(text: str) -> str:
    """As a browser spells it."""
    if text == "*":
        return text
    address = _address("ALLOWED_ORIGINS", text)
    host = address.netloc.lower().removesuffix(f":{DEFAULT_PORTS[address.scheme]}")
    return f"{address.scheme}://{host}"


def _address(name: str, text: str) -> SplitResult:
    if not _WEB_ADDRESS.fullmatch(text):
        raise InputError(
            f"CLAIMLIGHT_{name} needs an address like https://news.example, not {text}"
        )
    return urlsplit(text)
