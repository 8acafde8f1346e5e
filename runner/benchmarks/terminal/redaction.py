"""Takes tokens, private addresses and personal details out of what is stored. The model sees them whole."""

import re
from typing import Any

_SECRET_NAME = r"(?:api[_-]?key|access[_-]?key|secret|token|passw(?:or)?d|_pass|密码|口令)(?:[_-]\w{1,20})?"
_OCTET = r"\.\d{1,3}"
PATTERNS = {
    "key": r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\Z)",
    "token": (
        r"(?<![\w-])(?:[sr]k[-_][\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|hf_\w{30,}"
        r"|xox[a-z]-[\w-]{10,}|(?:AKIA|ASIA|LTAI)[A-Za-z0-9]{12,}|AIza[\w-]{30,}"
        r"|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)"
        r"|(?P<lead>(?i:\b(?:bearer|authorization: basic) +))[\w.~+/=-]{12,}"
    ),
    # A setting's name in capitals, or a value with a digit or a sign in it. `token = next_token()` is code.
    "secret": (
        rf"(?P<lead>(?:PASSWORD|PASSWD|_PASS|SECRET|TOKEN|_KEY)=[\"']?|--password[ =]|(?<= )-u [\w.-]+:"
        rf"|(?i:{_SECRET_NAME})[\"']? *[=:：] *[\"']?(?=[\w+/.-]{{0,80}}[\d!@#%^&*$]))"
        r"[\w+/][\w+/=!@#%^&*$.-]{5,}(?![\w(\[])"
    ),
    "password": r"(?P<lead>://[^/\s:@]{0,80}:)[^/\s@]{1,200}(?=@)",
    "email": r"(?<![\w.+-])[\w.+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,}",
    "address": (
        rf"(?<![\d.])(?:10{_OCTET}|192\.168|172\.(?:1[6-9]|2\d|3[01])){_OCTET}{_OCTET}(?!\.?\d)"
        r"|\bfd[0-9a-f]{2}:[0-9a-f:]{3,}"
    ),
    "id number": r"\b(?:[1-9]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]|\d{3}-\d\d-\d{4})(?![\w-])",
    "phone": r"(?<![\w.])(?:(?:\+86[ -]?)?1[3-9]\d{9}|\+\d{1,3}[ -]\d{3}[ -]\d{3,4}[ -]\d{4})\b",
}
_COMPILED = {kind: re.compile(pattern, re.DOTALL | re.ASCII) for kind, pattern in PATTERNS.items()}


def redact(value: Any) -> Any:
    """Text, or any nesting of it."""
    if isinstance(value, dict):
        return {key: redact(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(redact, value))
    if isinstance(value, str):
        for kind, pattern in _COMPILED.items():
            value = pattern.sub(("\\g<lead>" if "lead" in pattern.groupindex else "") + f"[{kind}]", value)
    return value
