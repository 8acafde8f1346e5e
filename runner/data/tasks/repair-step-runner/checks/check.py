from checklib import WORKSPACE, expect, run, scratch


def flaky(failures, then=0):
    return f"""n=$(($(cat "$0.count" 2>/dev/null) + 1)); echo $n > "$0.count"
echo "out $n"; echo "err $n" >&2
[ $n -gt {failures} ] && exit {then}
exit 75
"""


def log(runs):
    return "".join(f"out {n}\nerr {n}\n" for n in range(1, runs + 1))


def check(steps, code, lines, logs, old=(), **env):
    files = {f"my steps/{name}.sh": text for name, text in steps.items()}
    root = scratch({**files, "my steps/notes.txt": "x", **{f"my logs/{name}.log": "old\n" for name in old}})
    done = run("bash", WORKSPACE / "run_steps.sh", "my steps", "my logs", cwd=root, env=env, stdin="typed\n")
    expect((done.returncode, done.stdout.splitlines()), (code, lines), f"the steps {list(steps)} with {env}")
    expect({path.stem: path.read_text() for path in root.glob("my logs/*.log")}, logs, "the logs")


check(
    {"1-ask": "cat; echo asked", "10-push all": flaky(2), "2-flush": flaky(0)},
    0,
    [
        "ok 1-ask attempts=1",
        "ok 10-push all attempts=3",
        "ok 2-flush attempts=1",
        "passed=3 skipped=0 failed=0",
    ],
    {"1-ask": "asked\n", "10-push all": log(3), "2-flush": log(1)},
)
check(
    {"a": flaky(9), "b": flaky(0)},
    75,
    ["fail a attempts=3 code=75", "passed=0 skipped=0 failed=1"],
    {"a": log(3), "b": "old\n"},
    old=["a", "b"],
    ATTEMPTS="",
)
check(
    {"db": flaky(4), "db-seed": flaky(0), "e f": flaky(0), "seed": flaky(1, then=9), "z": flaky(0)},
    9,
    [
        "skip db-seed",
        "ok db attempts=5",
        "skip e f",
        "fail seed attempts=2 code=9",
        "passed=1 skipped=2 failed=1",
    ],
    {"db": log(5), "db-seed": "old\n", "seed": log(2)},
    old=["db-seed"],
    ATTEMPTS="5",
    SKIP="e f,db-seed",
)
check(
    {"a": flaky(1)},
    75,
    ["fail a attempts=1 code=75", "passed=0 skipped=0 failed=1"],
    {"a": log(1)},
    ATTEMPTS="1",
)
check({}, 0, ["passed=0 skipped=0 failed=0"], {})
