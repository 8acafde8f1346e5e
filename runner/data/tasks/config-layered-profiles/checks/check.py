import json

from checklib import expect, output, read, require, run, scratch

NULL = {"$literal": None}
# Each profile's v1 file, and its parent and patch in v2.
PROFILES = {
    "root": (
        {"n": 1, "l": ["a"], "o": {"x": 1, "y": {"z": 2}}, "nil": None, "e": {}, "m": [{"p": 1, "q": None}]},
        None,
        {"n": 1, "l": ["a"], "o": {"x": 1, "y": {"z": 2}}, "nil": NULL, "e": {}, "m": [{"p": 1, "q": None}]},
    ),
    "left": ({"extends": "root", "n": 2, "l+": ["b", "a"]}, "root", {"n": 2, "l": ["a", "b"]}),
    "right": (
        {"extends": ["root"], "l+": ["c"], "o": {"x": "~unset"}},
        "root",
        {"l": ["a", "c"], "o": {"x": None}},
    ),
    "both": ({"extends": ["left", "right"]}, "left", {"l": ["a", "b", "c"], "o": {"x": None}}),
    "same": (
        {"extends": "root", "nil": None, "o": {"y": {"z": 2}}, "gone": "~unset", "m": [{"q": None, "p": 1}]},
        "root",
        {},
    ),
    "types": (
        {"extends": "root", "n": True, "o": {"x": 1.0}, "m": [{"p": True, "q": None}]},
        "root",
        {"n": True, "o": {"x": 1.0}, "m": [{"p": True, "q": None}]},
    ),
    "eu.swap": (
        {
            "extends": "root",
            "o!": {"x": 1, "w": "~unset"},
            "n": {},
            "e": 0,
            "nil": "~unset",
            "l": {"k": None},
        },
        "root",
        {"o": {"y": None, "w": "~unset"}, "n": {}, "e": 0, "nil": None, "l": {"k": NULL}},
    ),
    "empty": (
        {"extends": "eu.swap", "o!": {}, "e": None},
        "eu.swap",
        {"o": {"x": None, "w": None}, "e": NULL},
    ),
    "odd": (
        {"extends": [], "t": {"u": {"$literal": 1, "v": 2}}},
        None,
        {"t": {"u": {"$literal": {"$literal": 1, "v": 2}}}},
    ),
    "odder": (
        {"extends": "odd", "t": {"u": {"v": None}}},
        "odd",
        {"t": {"u": {"$literal": {"$literal": 1, "v": None}}}},
    ),
    "still": ({"extends": "odd", "k": []}, "odd", {"k": []}),
}
source = scratch({f"{name}.json": json.dumps(case[0]) for name, case in PROFILES.items()})
target = scratch() / "new"
output("python3", "migrate.py", source, target)
for name, (_, parent, patch) in PROFILES.items():
    got = json.loads(read(target / f"{name}.json"))
    expect(
        json.dumps(got, sort_keys=True), json.dumps({"parent": parent, "patch": patch}, sort_keys=True), name
    )

for broken in (
    {"y.json": '{"extends": ["a", "z"]}', "z.json": '{"extends": "y"}'},
    {"z.json": '{"extends": ["a", "lost"]}'},
):
    target = scratch()
    done = run("python3", "migrate.py", scratch({"a.json": "{}", **broken}), target)
    expect((done.returncode, list(target.iterdir())), (2, []), f"the exit code and the files for {broken}")
    require(done.stderr.strip(), "a refusal must give its reason")
