rm throttle/penalties.py
sed -i '/import core/d; s/core.LIMIT/throttle.default.limit/; s/core.WINDOW/throttle.default.window/' gateway.py
cat > throttle/__init__.py <<'PY'
from .core import Limiter

default = Limiter()
allow, configure, exempt = default.allow, default.configure, default.exempt
reset, retry_after, stats = default.reset, default.retry_after, default.stats
PY
cat > throttle/core.py <<'PY'
import time


class Limiter:
    def __init__(self, limit=3, window=10, clock=None):
        self.limit, self.window = limit, window
        self._clock = clock or (lambda: time.monotonic())
        self._exempt, self._strikes = set(), {}
        self.reset()

    def configure(self, limit=None, window=None):
        if limit is not None:
            self.limit = limit
        if window is not None:
            self.window = window

    def exempt(self, key):
        self._exempt.add(key)

    def _recent(self, key):
        now = self._clock()
        self._hits[key] = [hit for hit in self._hits.get(key, []) if now - hit < self.window]
        return self._hits[key]

    def _penalty(self, key):
        return max(0, self._until[key] - self._clock()) if key in self._until else 0

    def allow(self, key):
        if key in self._exempt:
            return True
        if not self._penalty(key):
            hits = self._recent(key)
            if len(hits) < self.limit:
                hits.append(self._clock())
                self._counts["allowed"] += 1
                return True
            self._strikes[key] = self._strikes.get(key, 0) + 1
            if self._strikes[key] % 3 == 0:
                self._until[key] = self._clock() + self.window * self._strikes[key]
        self._counts["denied"] += 1
        return False

    def retry_after(self, key):
        hits = self._recent(key)
        wait = hits[0] + self.window - self._clock() if hits and len(hits) >= self.limit else 0
        return max(wait, self._penalty(key))

    def stats(self):
        return dict(self._counts)

    def reset(self):
        self._hits, self._until = {}, {}
        self._counts = {"allowed": 0, "denied": 0}
PY
