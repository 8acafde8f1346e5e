import ast
import json
import re
import sys
from pathlib import Path

from checklib import evaluate, expect, read, require, run

HERE = Path(__file__).parent

tests = run(sys.executable, "-m", "unittest", "discover", "-s", "tests")
require(re.search(r"Ran 3 tests.*\nOK", tests.stderr, re.S), f"the tests fail\n{tests.stderr}")

# expected.json holds what the probe gives on the code before the refactoring.
observed = evaluate((HERE / "probe.txt").read_text(encoding="utf-8"))
for case, wanted in json.loads((HERE / "expected.json").read_text(encoding="utf-8")).items():
    expect(observed.get(case), wanted, f"behaviour changed: {case}")

PARSE = """
from durations import parse_duration
result = []
for text in ["17", " 4m ", "3H", "9d", "2h5m1s", "0s", "", "forever", "4w", "1.5h", "-3s"]:
    try:
        result.append(parse_duration(text))
    except ValueError:
        result.append("rejected")
"""
expect(evaluate(PARSE), [17, 240, 10800, 777600, 7501, 0] + ["rejected"] * 5, "parse_duration")

REPLACED = """
import durations
durations.parse_duration = lambda *args, **options: 4321
import alerts, cache, jobs
result = [cache.ttl({"ttl": "2m"}), jobs.timeout({"name": "a", "timeout": "2m"}), alerts.silence("2m")]
"""
expect(evaluate(REPLACED), [4321] * 3, "all three must take their value from parse_duration")
for name in ("cache.py", "jobs.py", "alerts.py"):
    for node in ast.walk(ast.parse(read(name))):
        converts = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("int", "float")
        require(not converts, f"{name} still converts numbers")
