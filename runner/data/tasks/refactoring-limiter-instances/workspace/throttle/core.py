import time

from . import penalties

LIMIT = 3
WINDOW = 10
_hits = {}
_exempt = set()
_counts = {"allowed": 0, "denied": 0}


def configure(limit=None, window=None):
    global LIMIT, WINDOW
    if limit is not None:
        LIMIT = limit
    if window is not None:
        WINDOW = window


def exempt(key):
    _exempt.add(key)


def _recent(key):
    now = time.monotonic()
    _hits[key] = [hit for hit in _hits.get(key, []) if now - hit < WINDOW]
    return _hits[key]


def allow(key):
    if key in _exempt:
        return True
    if penalties.remaining(key):
        _counts["denied"] += 1
        return False
    hits = _recent(key)
    if len(hits) >= LIMIT:
        _counts["denied"] += 1
        penalties.strike(key, WINDOW)
        return False
    hits.append(time.monotonic())
    _counts["allowed"] += 1
    return True


def retry_after(key):
    hits = _recent(key)
    wait = hits[0] + WINDOW - time.monotonic() if hits and len(hits) >= LIMIT else 0
    return max(wait, penalties.remaining(key))


def stats():
    return dict(_counts)


def reset():
    _hits.clear()
    _counts.update(allowed=0, denied=0)
    penalties.lift()
