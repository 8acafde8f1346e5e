"""Where requests go, and which key goes with them."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict

from runner.errors import UsageError
from runner.secrets import refuse_secret

NO_KEY = "none"  # the SDKs refuse an empty one


class Provider(BaseModel):
    """A service and its key. The key goes to this address and to no other."""

    model_config = ConfigDict(extra="forbid")

    url: str
    key_env: str | None = None
    url_env: str | None = None  # the variable by which the SDK's users move address and key together
    self_hosted: bool = False


@dataclass(frozen=True)
class Endpoint:
    url: str
    key_env: str | None
    key_required: bool
    is_providers: bool  # whether the provider's variables may be used here
    hosted: bool  # a vendor's own service, whose names and prices mean something
    key: str = field(repr=False, default="")

    @classmethod
    def of(cls, provider: Provider, base_url: str | None, api_key_env: str | None) -> "Endpoint":
        providers_url = os.environ.get(provider.url_env or "") or provider.url
        url = (base_url or providers_url).strip().rstrip("/")
        refuse_secret("model.base_url" if base_url else provider.url_env or "model.provider.url", url)
        is_providers = _origin(url) == _origin(providers_url)
        hosted = _origin(url) == _origin(provider.url) and not provider.self_hosted
        key_env = api_key_env or (provider.key_env if is_providers else None)
        key = os.environ.get(key_env or "", "").strip()
        return cls(url, key_env, bool(api_key_env or (hosted and key_env)), is_providers, hosted, key)

    def key_problem(self) -> tuple[str, str] | None:
        """The finding and its cure."""
        if self.key_required and not self.key:
            return f"{self.key_env} is not set", f"Put the key in the environment: export {self.key_env}=…"
        if not re.fullmatch(r"[!-~]*", self.key):
            return f"{self.key_env} holds spaces or characters that no key has", "Copy the key again."
        return None

    def key_advice(self) -> str:
        if self.key:
            return f"Check that {self.key_env} holds a valid key for this service."
        if self.key_env:
            return f"No key was sent, since {self.key_env} is not set."
        return "No key was sent, as a vendor's goes only to that vendor. Name one: model.api_key_env=VARIABLE"

    def scrub(self, text: str) -> str:
        """Servers echo keys in their errors. A few letters are a placeholder, and may well be an answer."""
        return text.replace(self.key, "[key]") if len(self.key) >= 8 else text


def _origin(url: str) -> tuple[str, str, int]:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and not parts.query:
            return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        pass
    raise UsageError(f"model.base_url should look like http://localhost:8000/v1, not '{url}'.")
