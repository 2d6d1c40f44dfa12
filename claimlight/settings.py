"""Every CLAIMLIGHT_ variable, typed. docs/installing.md and docs/deploying.md describe them."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import SplitResult, urlsplit

from pydantic import BeforeValidator, Field, NonNegativeInt, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from claimlight.errors import InputError

REDIS_SECONDS = 5
DEFAULT_PORTS = {"http": 80, "https": 443}
NAMED_NETWORKS = {"localhost": ["127.0.0.0/8", "::1"], "*": ["0.0.0.0/0", "::/0"]}

_WEB_ADDRESS = re.compile(r"(?ai)https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?(?:/[\w./~-]*)?")


def _listed(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _origins(text: str) -> set[str]:
    """Parse a list of origins, spelling each as a browser does."""
    return {one if one == "*" else _origin(_address(one)) for one in _listed(text)}


def _origin(address: SplitResult) -> str:
    host = address.netloc.lower().removesuffix(f":{DEFAULT_PORTS[address.scheme]}")
    return f"{address.scheme}://{host}"


def _address(text: str) -> SplitResult:
    if not _WEB_ADDRESS.fullmatch(text):
        raise ValueError(f"needs an address like https://news.example, not {text}")
    return urlsplit(text)


def _networks(text: str) -> list[IPv4Network | IPv6Network]:
    spelled = (one for name in _listed(text.lower()) for one in NAMED_NETWORKS.get(name, [name]))
    try:
        return [ip_network(one, strict=False) for one in spelled]
    except ValueError:
        raise ValueError(f"needs IP addresses, ranges or localhost, not {text}") from None


class Settings(BaseSettings):
    """Reads the environment when it is made. A bad value raises InputError."""

    model_config = SettingsConfigDict(
        env_prefix="CLAIMLIGHT_",
        env_ignore_empty=True,
        str_strip_whitespace=True,
        validate_default=False,
        frozen=True,
    )

    home: Path | None = None
    data: Path | None = None
    database_url: str = Field("", repr=False)
    starter_library: bool = True
    cache: bool = True
    runtime: Literal["onnx", "torch"] | None = None

    rate_limit: NonNegativeInt = 120
    redis_url: str = Field("", repr=False)
    trusted_proxy: Annotated[
        tuple[IPv4Network | IPv6Network, ...], NoDecode, BeforeValidator(_networks)
    ] = ()
    proxy_count: NonNegativeInt = 1
    log_level: Annotated[
        Literal["info", "warning", "error"], BeforeValidator(lambda name: name.strip().lower())
    ] = "warning"
    log_text: bool = False
    allowed_origins: Annotated[frozenset[str], NoDecode, BeforeValidator(_origins)] = frozenset()
    public_url: str = ""
    editor_password: str = Field("", repr=False)
    publish_as: str = ""
    sync_minutes: float = Field(60, ge=0, le=10**6)

    telegram_token: str = Field("", repr=False)
    telegram_webhook_secret: str = Field("", repr=False)
    telegram_api_url: str = "https://api.telegram.org"
    whatsapp_token: str = Field("", repr=False)
    whatsapp_app_secret: str = Field("", repr=False)
    whatsapp_verify_token: str = Field("", repr=False)
    whatsapp_phone_number_id: str = ""
    whatsapp_api_url: str = "https://graph.facebook.com"
    line_token: str = Field("", repr=False)
    line_secret: str = Field("", repr=False)
    line_api_url: str = ""

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault.get("ctx", {}).get("error") or fault["msg"].removeprefix("Input ")
            raise InputError(f"CLAIMLIGHT_{str(fault['loc'][0]).upper()} {cause}") from None

    @field_validator("redis_url")
    @classmethod
    def _is_for_redis(cls, url: str) -> str:
        if url and not url.startswith(("redis://", "rediss://")):
            raise ValueError("must begin redis:// or rediss://")
        return url

    @field_validator("public_url")
    @classmethod
    def _without_a_last_slash(cls, url: str) -> str:
        return url and _address(url).geturl().rstrip("/")
