import shutil
import tarfile

from checklib import WORKSPACE, expect, output, require, run, scratch

KEPT = [
    "run.py",
    ".settings",
    "web/.well-known/app.json",
    "cache.py",
    "lib/cached/a.py",
    "a.log.md",
    "x/catalog",
]
DROPPED = [
    "a.log",
    "x/y/b.log",
    "cache/a",
    "lib/cache/d/e",
    "bin/cache",
    ".DS_Store",
    "web/.DS_Store",
    "old.log/1",
]
work = scratch({f"app/{name}": name for name in KEPT + DROPPED})
shutil.copytree(
    WORKSPACE,
    work,
    dirs_exist_ok=True,
    ignore=lambda folder, _: ["app", "out"] if str(folder) == str(WORKSPACE) else [],
)
for version, words in [("3.8.0", []), ("4.1.7", ["VERSION=4.1.7"])]:
    output("make", "release", *words, cwd=work)
    path = work / f"out/kiosk-{version}.tar.gz"
    require(path.is_file(), f"there is no {path.name}")
    expect(path.read_bytes()[:2], b"\x1f\x8b", "the gzip signature")
    with tarfile.open(path) as archive:
        files = {each.name: archive.extractfile(each).read().decode() for each in archive if each.isfile()}
    expect(files, {f"kiosk-{version}/{name}": name for name in KEPT}, "the files in the archive")
(work / "tools/pack.py").write_text("raise SystemExit(1)\n")
require(run("make", "release", "VERSION=5", cwd=work).returncode != 0, "the release must be made by pack.py")
