"""How to reach the MQTT broker."""

from typing import Annotated, NamedTuple, Self
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator, Field, FilePath, SecretStr, model_validator

from edged.plugins.hooks import Settings

PORTS = {"mqtt": 1883, "mqtts": 8883}


class Address(NamedTuple):
    host: str
    port: int
    tls: bool
    username: str | None
    password: str | None

    def __repr__(self) -> str:
        return f"{self.host}:{self.port}"


def _address(url: str) -> Address:
    scheme, _, rest = url.strip().partition("://") if "://" in url else ("mqtt", "", url.strip())
    # People paste passwords with `/`, `#` or `@` in them unescaped, so the last `@` ends it.
    login, _, place = rest.rpartition("@")
    username, _, password = login.partition(":")
    try:
        parts = urlsplit(f"//{place}")
        default = PORTS[scheme.lower()]
        host, port = parts.hostname or "", parts.port or default
        host.encode("idna")
    except (KeyError, ValueError):
        host = ""
    if not host or parts.path.strip("/"):
        raise ValueError("expected mqtt://HOST:PORT, or mqtts://HOST:PORT for TLS")
    tls = default == PORTS["mqtts"]
    return Address(host, port, tls, unquote(username) or None, unquote(password) or None)


def _usable(url: SecretStr) -> SecretStr:
    _address(url.get_secret_value())
    return url


class Mqtt(Settings):
    url: Annotated[SecretStr, AfterValidator(_usable)] | None = None
    """`mqtt://HOST:PORT`, or `mqtts://` for verified TLS. Without it, events go to stdout."""
    username: str | None = None
    """The login. It may also stand in the URL."""
    password: SecretStr | None = None
    """Best given as `${NAME}`, from the environment or a systemd credential."""
    ca_file: FilePath | None = None
    """Certificates that vouch for the broker, in place of the system's."""
    cert_file: FilePath | None = None
    """This client's certificate."""
    key_file: FilePath | None = None
    """The key of `cert_file`, if that file does not hold it."""
    outbox: int = Field(20_000, ge=10, le=100_000)
    """Events that may wait out an outage. Past this the oldest go."""
    home_assistant: bool = True
    """Announce this camera's entities to Home Assistant."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs cert_file")
        if address := self.address:
            if (self.ca_file or self.cert_file) and not address.tls:
                raise ValueError("certificates need a url that begins with mqtts://")
            if address.password and not address.username:
                raise ValueError("a password needs a username")
        return self

    @property
    def address(self) -> Address | None:
        if self.url is None:
            return None
        given = _address(self.url.get_secret_value())
        password = self.password.get_secret_value() if self.password else given.password
        return given._replace(username=self.username or given.username, password=password)
