import time

_until = {}


def strike(key, window, strikes={}):
    strikes[key] = strikes.get(key, 0) + 1
    if strikes[key] % 3 == 0:
        _until[key] = time.monotonic() + window * strikes[key]


def remaining(key):
    return max(0, _until[key] - time.monotonic()) if key in _until else 0


def lift():
    _until.clear()
