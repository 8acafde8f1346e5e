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

HELPER = """
import itertools
from unittest.mock import Mock
from client.retry import retry
result = []
for steps, delays in [([KeyError(), KeyError(), None], itertools.repeat(0)),
                      ([KeyError(1), KeyError(2)], iter([4])),
                      ([KeyError(), OSError()], [1, 2, 3]), ([KeyError()], []), ([5], ())]:
    slept = []
    try:
        outcome = retry(Mock(side_effect=steps), delays=delays,
                        should_retry=lambda e: isinstance(e, KeyError), sleep=slept.append)
    except Exception as error:
        outcome = error is steps[-1]
    result.append([outcome, slept])
"""
expect(evaluate(HELPER), [[None, [0, 0]], [True, [4]], [True, [1]], [True, []], [5, []]], "retry")

USED = """
import importlib, io
from unittest.mock import Mock
module = importlib.import_module("client.retry")
real, transport, inside = module.retry, Mock(), []
def spy(*args, **options):
    before = transport.call_count
    value = real(*args, **options)
    inside.append(transport.call_count - before)
    return value
module.retry = spy
from client import catalog, files, payments
from client.errors import HttpError
for each in (catalog, files, payments, importlib.import_module("client")):
    vars(each).update({name: spy for name, value in vars(each).items() if value is real})
transport.side_effect = [HttpError(503), 1, HttpError(429), 2, TimeoutError(), 3]
catalog.fetch(transport, "/", Mock())
payments.charge(transport, 1, Mock(), Mock(), Mock())
files.upload(transport, io.StringIO("x"), Mock())
result = inside
"""
expect(evaluate(USED), [2, 2, 2], "attempts that each caller makes through retry")
for name in ("catalog", "payments", "files"):
    nodes = ast.walk(ast.parse(read(f"client/{name}.py")))
    require(not any(isinstance(n, (ast.For, ast.While)) for n in nodes), f"{name}.py still has a loop")
