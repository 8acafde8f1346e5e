import re

UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def ttl(settings):
    text = settings.get("ttl", "5m")
    if text == "forever":
        return None
    match = re.fullmatch(r"([0-9]+)([smhd]?)", text.strip())
    if not match:
        raise ValueError(f"bad ttl: {text!r}")
    return int(match[1]) * UNITS[match[2] or "s"]
