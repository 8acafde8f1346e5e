import json
import shutil

from checklib import WORKSPACE, expect, output, read, run, scratch

VERSIONS = [
    "0.3.1",
    "v0.9",
    "1.2.0",
    "v1.2.7",
    "1.10",
    "1.9.4",
    "1.20.3",
    "2.0.0-rc.2",
    "2.0.0-rc.10",
    "2.0.0",
    "v2.1",
    "3.0.0-rc.0",
    "3.1.0-rc.1",
]
CASES = [
    ("", "v2.1"),
    ("1", "1.20.3"),
    ("1.2", "v1.2.7"),
    ("v1.2", "v1.2.7"),
    ("1.2.0", "1.2.0"),
    ("==1.2", "1.2.0"),
    ("~1.2.0", "1.20.3"),
    ("~0.3.0", "v0.9"),
    ("<2", "1.20.3"),
    ("1 !1.20.3", "1.10"),
    ("!2.1", "2.0.0"),
    (">=2.0.0-rc.1 <2.0.0", "2.0.0-rc.10"),
    (">=2.0.0-rc.1", "v2.1"),
    (">=3.0.0-rc.0", "3.0.0-rc.0"),
    ("2.0.0-rc.2", "2.0.0-rc.2"),
    ("~1.2.0 !2.0.0-rc.2", "1.20.3"),
    ("1 <=2.0.0-rc.10", "1.20.3"),
    ("3 >=3.0.0-rc.0", "3.0.0-rc.0"),
    (">1.2 <=1.9.4", "1.9.4"),
]


def lock(listing, names):
    folder = scratch({"list": listing, "index": json.dumps(dict.fromkeys(names, VERSIONS))})
    done = run("python3", "lock.py", folder / "list", folder / "index")
    return done.returncode, done.stdout, done.stderr


names = [f"p{number:02}" for number in range(len(CASES))]
listing = "".join(f"p{number:02} {spec} # pinned\n" for number, (spec, _) in enumerate(CASES))
wanted = "".join(f"p{number:02}=={version}\n" for number, (_, version) in enumerate(CASES))
expect(
    lock(f"z <1.10\n{listing}\nz 1\n", [*names, "z"])[:2],
    (0, wanted + "z==1.9.4\n"),
    f"the lock for\n{listing}",
)
expect(
    lock("ok\nnew >=3\ngone\nfloor ~2.2.0\n", ["ok", "new", "floor"]),
    (3, "", "unresolved: floor\nunresolved: gone\nunresolved: new\n"),
    "unresolved plugins",
)
work = scratch()
shutil.copytree(WORKSPACE, work, dirs_exist_ok=True)
output("make", "-B", cwd=work)
expect(read(work / "plugins.lock"), "emoji==0.8.1\nspellcheck==1.10.1\ntables==2.1.3\n", "plugins.lock")
