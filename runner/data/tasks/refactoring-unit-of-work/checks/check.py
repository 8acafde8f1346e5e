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

NESTED = """
from contextlib import suppress
from unit import transaction
from vendor.store import Store
db, other, seen = Store(), Store(), []
def note(text):
    return lambda: seen.append(text)
def again():
    with transaction(db) as tx:
        db.put("again", 1)
        tx.after_commit(note("again"))
with transaction(db) as outer:
    outer.after_commit(again)
    with suppress(KeyboardInterrupt), transaction(db) as middle:
        db.put("middle", 1)
        middle.after_commit(note("middle"))
        outer.after_commit(note("outer"))
        with transaction(db) as inner:
            db.put("inner", 1)
            inner.after_commit(note("inner"))
        with suppress(KeyError), transaction(db):
            raise KeyError
        raise KeyboardInterrupt
    with transaction(other) as tx:
        other.put("other", 1)
        tx.after_commit(note("other"))
    with transaction(db) as tx:
        db.put("kept", 1)
        tx.after_commit(note("kept"))
        outer.after_commit(note("last"))
    seen.append(dict(db.committed))
with suppress(ZeroDivisionError), transaction(db) as tx:
    tx.after_commit(lambda: 1 / 0)
    tx.after_commit(note("dropped"))
with transaction(db):
    pass
result = [seen, db.committed, other.committed, db.active]
"""
seen = ["other", {}, "again", "outer", "kept", "last"]
expect(evaluate(NESTED), [seen, {"kept": 1, "again": 1}, {"other": 1}, False], "nested transactions")

COMPOSED = """
import sys
import orders, stock
from unit import transaction
from vendor.store import Store
db, sent, called = Store({"stock:a": 5}), [], set()
with transaction(db):
    db.put("mine", 1)
    orders.place_many(db, [[("z", 1)]], sent.append)
    sys.setprofile(lambda frame, event, _: called.add(frame.f_code))
    orders.place_many(db, [[("a", 3)]], sent.append)
    sys.setprofile(None)
    stock.reserve(db, "a", 1, sent.append)
    early = list(sent)
result = [early, sent, db.committed, sorted({code.co_name for code in called} & {"place", "reserve"})]
"""
data = {"stock:a": 1, "mine": 1, "last_order": 1}
wanted = [[], ["placed 1", "low a 2", "low a 1"], data, ["place", "reserve"]]
expect(
    evaluate(COMPOSED), wanted, "the services within a caller's transaction, and their reuse of each other"
)
for name in ("stock.py", "orders.py"):
    for node in ast.walk(ast.parse(read(name))):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "db":
            manual = node.attr in ("begin", "commit", "rollback", "savepoint", "restore", "release")
            require(not manual, f"{name} still uses db.{node.attr}")
