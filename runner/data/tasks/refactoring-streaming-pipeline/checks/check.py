import json
import re
import sys
from pathlib import Path

from checklib import evaluate, expect, require, run, scratch

HERE = Path(__file__).parent

tests = run(sys.executable, "-m", "unittest", "discover", "-s", "tests")
require(re.search(r"Ran 2 tests.*\nOK", tests.stderr, re.S), f"the tests fail\n{tests.stderr}")

# expected.json holds what the probe gives on the code before the refactoring.
observed = evaluate((HERE / "probe.txt").read_text(encoding="utf-8"))
for case, wanted in json.loads((HERE / "expected.json").read_text(encoding="utf-8")).items():
    expect(observed.get(case), wanted, f"behaviour changed: {case}")

LAZY = """
import stages
def first(stage, items, *args):
    taken = []
    def source():
        for item in items:
            taken.append(item)
            yield item
    return [next(stage(source(), *args)), len(taken)]
def record(minute, reading, **more):
    return {"meter": "m", "minute": minute, "reading": reading, **more}
tail = [record(i, i * i, estimated=False) for i in range(5, 30)]
result = [
    first(stages.parse, ["#", "m,1,2"] + ["m,2,3"] * 9),
    first(stages.dedupe, [record(1, 1), record(1, 2)] + tail),
    first(stages.fill, [record(1, None), record(2, None)] + tail),
    first(stages.usage, tail),
    first(stages.batches, range(20), 3),
    list(stages.usage(stages.fill(stages.dedupe([record(1, 1), record(2, 4)])))),
]
"""
record = {"meter": "m", "minute": 1, "reading": 2}
filled = {**record, "reading": 25, "estimated": True}
wanted = [
    [record, 2],
    [record, 3],
    [filled, 3],
    [["m", 6, 11, False], 2],
    [[0, 1, 2], 3],
    [["m", 2, 3, False]],
]
expect(evaluate(LAZY), wanted, "each stage's first item, and how much input it read for it")

MEMORY = """
import os, tracemalloc
from exporter import export
def peak(count):
    tracemalloc.start()
    summary = export((f"{'m' * 200},{i},{i * 3}" for i in range(count)), os.environ["OUT"], 10)
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return size, summary["rows"]
result = [peak(2000), peak(8000)]
"""
folder = scratch()
(small, _), (large, rows) = evaluate(MEMORY, env={"OUT": str(folder / "out.csv"), "TMPDIR": str(folder)})
expect(rows, 7999, "rows of a long run")
require(large - small < 400_000, f"memory grows with the input: {small} bytes, then {large}")
expect([path.name for path in folder.iterdir()], ["out.csv"], "files left behind")
