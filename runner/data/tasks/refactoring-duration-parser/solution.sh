cat > durations.py <<'PY'
import re

UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


def parse_duration(text):
    cleaned = text.strip().lower()
    if not re.fullmatch(r"[0-9]+|([0-9]+[smhd])+", cleaned):
        raise ValueError(f"bad duration: {text!r}")
    return sum(int(n) * UNITS[unit] for n, unit in re.findall(r"([0-9]+)([smhd]?)", cleaned))
PY
cat > cache.py <<'PY'
import re

from durations import parse_duration


def ttl(settings):
    text = settings.get("ttl", "5m")
    if text == "forever":
        return None
    if not re.fullmatch(r"[0-9]+[smhd]?", text.strip()):
        raise ValueError(f"bad ttl: {text!r}")
    return parse_duration(text)
PY
cat > jobs.py <<'PY'
import re

from durations import parse_duration


class JobError(Exception):
    pass


def timeout(job):
    if not re.fullmatch(r"[0-9]+[smh]", job["timeout"].strip().lower()):
        raise JobError(f"{job['name']}: cannot read the timeout")
    seconds = parse_duration(job["timeout"])
    if seconds == 0:
        raise JobError(f"{job['name']}: the timeout must be positive")
    return seconds
PY
cat > alerts.py <<'PY'
import re

from durations import parse_duration

LONGEST = 604800


def silence(text):
    if not re.fullmatch(r"([0-9]+[smhd])+", text):
        return 0
    return min(parse_duration(text), LONGEST)
PY
