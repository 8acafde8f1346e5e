import ast
import json
import re
import sys
from pathlib import Path

from checklib import evaluate, expect, read, require, run

HERE = Path(__file__).parent

tests = run(sys.executable, "-m", "unittest", "discover", "-s", "tests")
require(re.search(r"Ran 2 tests.*\nOK", tests.stderr, re.S), f"the tests fail\n{tests.stderr}")

# expected.json holds what the probe gives on the code before the refactoring.
observed = evaluate((HERE / "probe.txt").read_text(encoding="utf-8"))
for case, wanted in json.loads((HERE / "expected.json").read_text(encoding="utf-8")).items():
    expect(observed.get(case), wanted, f"behaviour changed: {case}")

ADDED = """
import checkout, shipping, carriers
checkout.options(100)
carriers.register("bike", "Bike", lambda grams, remote: grams // 100 + remote, lambda remote: 2 + remote)
result = [checkout.options(31000, True)[3:], checkout.cheapest(900), checkout.label("bike")]
result.append(shipping.days("bike"))
try:
    shipping.fee("bike", 0)
except ValueError:
    result.append("rejected")
"""
bike = {"code": "bike", "name": "Bike", "fee": 2311, "days": 3}
expect(evaluate(ADDED), [[bike], "bike", "Bike", 2, "rejected"], "a newly registered carrier")
for name in ("shipping.py", "checkout.py"):
    constants = {node.value for node in ast.walk(ast.parse(read(name))) if isinstance(node, ast.Constant)}
    require(
        not constants & {"swift", "post", "cargo", "迅达", "平邮", "大件物流"},
        f"{name} still names a carrier",
    )
