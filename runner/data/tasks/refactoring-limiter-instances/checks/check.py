import ast
import json
import re
import sys
from pathlib import Path

from checklib import WORKSPACE, evaluate, expect, read, require, run

HERE = Path(__file__).parent

tests = run(sys.executable, "-m", "unittest", "discover", "-s", "tests")
require(re.search(r"Ran 2 tests.*\nOK", tests.stderr, re.S), f"the tests fail\n{tests.stderr}")

# expected.json holds what the probe gives on the code before the refactoring.
observed = evaluate((HERE / "probe.txt").read_text(encoding="utf-8"))
for case, wanted in json.loads((HERE / "expected.json").read_text(encoding="utf-8")).items():
    expect(observed.get(case), wanted, f"behaviour changed: {case}")

INSTANCES = """
import time
now = [0]
def forbidden():
    raise AssertionError("the real clock was read")
time.monotonic = forbidden
from throttle import Limiter
a, b = Limiter(1, 10, lambda: now[0]), Limiter(limit=1, window=7, clock=lambda: now[0])
a.exempt("vip")
a.configure(window=20)
for _ in range(3):
    a.allow("k"), b.allow("k")
result = [a.retry_after("k"), b.retry_after("k")]
a.allow("k")
result += [a.retry_after("k"), b.retry_after("k")]
b.allow("k")
b.reset()
now[0] = 25
result += [a.retry_after("k"), a.stats(), b.allow("vip"), b.allow("vip"), b.stats()]
"""
wanted = [20, 7, 60, 7, 35, {"allowed": 1, "denied": 3}, True, False, {"allowed": 1, "denied": 1}]
expect(evaluate(INSTANCES), wanted, "two independent limiters")

DEFAULT = """
import gateway, throttle
throttle.default.configure(limit=1, window=500)
result = [isinstance(throttle.default, throttle.Limiter), throttle.allow("k"), throttle.default.allow("k"),
          throttle.stats(), gateway.handle("j")]
other = throttle.Limiter()
result.append([other.allow("k") for _ in range(4)])
"""
wanted = [True, True, False, {"allowed": 1, "denied": 1}, [200, {"RateLimit-Policy": "1;w=500"}]]
expect(evaluate(DEFAULT), [*wanted, [True, True, True, False]], "throttle.default")
for path in (WORKSPACE / "throttle").rglob("*.py"):
    require(not any(isinstance(n, ast.Global) for n in ast.walk(ast.parse(read(path)))), f"global in {path}")
