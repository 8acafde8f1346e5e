"""Keys stay in the environment. Configs are saved and uploaded, so one that holds a key is refused."""

import os
import re
from collections.abc import Mapping
from typing import Any

from runner.errors import UsageError

SECRET_NAME = r"(?:^|[._\-])(?:api[_\-]?key|key|token|secret|password|passwd|authorization|credentials?)$"
SECRET_VALUE = re.compile(
    r"(?<![\w/.-])(?:sk-(?=[\w-]*\d)[\w-]{16,}|sk-(?:ant|proj)-[\w-]+|hf_[A-Za-z0-9]{30,})|\bBearer\s+\S{8,}"
    r"|://[^/\s]*@"
    r"|://\S*[?&][\w-]*(?:key|token|secret|password|sig|signature|auth)=",
    re.IGNORECASE,
)
FROM_ENVIRONMENT = re.compile(r"\$\{oc\.env:\s*(\w+)")
KEY_IN_A_MAPPING = re.compile(r"[{,]\s*['\"]?([\w-]+)['\"]?\s*:")
SHORTEST_KEY = 12


def refuse_secret(key: str, value: str) -> None:
    """The message never repeats the value."""
    held = (text.strip() for name, text in os.environ.items() if _is_secret_name(name))
    if (
        (_is_secret_name(key) and value not in ("", "null"))
        or (key.endswith("key_env") and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+|null", value))
        or SECRET_VALUE.search(value)
        or any(map(_is_secret_name, KEY_IN_A_MAPPING.findall(value) if value.startswith(("{", "[")) else ()))
        or any(map(_is_secret_name, FROM_ENVIRONMENT.findall(value)))
        or any(len(text) >= SHORTEST_KEY and text in value for text in held)
    ):
        raise UsageError(
            f"{key} seems to hold a key or password, and configs are saved and logged. Put it in an "
            "environment variable, and give that variable's name: model.api_key_env=MY_API_KEY."
        )


def refuse_secrets(config: Any, key: str = "") -> None:
    if isinstance(config, Mapping):
        for name, value in config.items():
            refuse_secrets(value, f"{key}.{name}".lstrip("."))
    elif isinstance(config, list):
        for value in config:
            refuse_secrets(value, key)
    elif isinstance(config, str) and not key.endswith(".jsonl"):  # examples may well quote a URL or a header
        refuse_secret(key, config)


def _is_secret_name(name: str) -> bool:
    return bool(re.search(SECRET_NAME, name, re.IGNORECASE))
