import os
import shutil

from checklib import WORKSPACE, expect, output, read, require, run, scratch

work = scratch()
shutil.copytree(WORKSPACE, work, dirs_exist_ok=True)
for folder in ("out", "pages"):
    shutil.rmtree(work / folder, ignore_errors=True)
(work / "pages").mkdir()


def write(name, text):
    (work / name).write_text(text)


def stamps():
    return {
        name: (work / f"out/{name}.txt").stat().st_mtime_ns
        for name in "ab"
        if (work / f"out/{name}.txt").exists()
    }


def age():
    """Moves every file into the past, keeping their order, so that the next edit is newer."""
    for path in work.rglob("*"):
        moment = path.stat().st_mtime_ns - 10**10
        os.utime(path, ns=(moment, moment))


def make(what, a, b, *words, untouched=""):
    before = stamps()
    output("make", *words, cwd=work)
    expect([read(work / "out/a.txt"), read(work / "out/b.txt")], [a, b], what)
    for name in untouched:
        expect(stamps()[name], before[name], f"{what}: {name}.txt must not be rewritten")
    age()


write("pages/a.txt", "@include top.inc\n")
write("pages/b.txt", "${version} ${edition}\n")
write("shared/top.inc", "top\n@include mark.inc\n")
write("shared/mark.inc", "plain\n")
write("brand/mark.inc", "branded\n")
write("product.vars", "version=7\nedition=unreleased\n")
age()
make("the first build", "top\nbranded\n", "7 community\n")
make("nothing changed", "top\nbranded\n", "7 community\n", untouched="ab")
write("brand/mark.inc", "new\n")
make("an edited fragment", "top\nnew\n", "7 community\n", untouched="b")
write("product.vars", "version=8\nedition=unreleased\n")
make("edited variables", "top\nnew\n", "8 community\n")
make("another edition", "top\nnew\n", "8 pro\n", "EDITION=pro")
make("the same edition", "top\nnew\n", "8 pro\n", "EDITION=pro", untouched="ab")
make("the default edition again", "top\nnew\n", "8 community\n")
write("brand/top.inc", "own\n")
make("an added override", "own\n", "8 community\n")
(work / "brand/top.inc").unlink()
make("a removed override", "top\nnew\n", "8 community\n")
(work / "shared/top.inc").unlink()
write("pages/a.txt", "alone\n")
make("a deleted fragment", "alone\n", "8 community\n")
for bad in ("@include absent.inc", "${absent}"):
    write("pages/a.txt", f"start\n{bad}\n")
    for _ in range(2):
        require(run("make", cwd=work).returncode != 0, f"{bad} must fail every build")
        require("a" not in stamps() or read(work / "out/a.txt") == "alone\n", "a partial manual was left")
    age()
write("pages/a.txt", "mended\n")
make("a mended page", "mended\n", "8 community\n", untouched="b")
