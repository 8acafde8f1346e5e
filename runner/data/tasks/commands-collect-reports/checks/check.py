import os

from checklib import WORKSPACE, expect, output, require, scratch

KEPT = [
    "report.xml",
    "a/report.xml",
    "b/report.xml",
    "b/deep/er/report-2.JSON",
    "支付 模块/report it's.Xml",
    "vendor-portal/report.json",
    "a/report-vendor.json",
    ".cache/report.json",
    "report.d.xml/report.json",
]
SKIPPED = [
    "node_modules/x/report.json",
    "a/vendor/report.xml",
    "c/myreport.xml",
    "c/Report.xml",
    "c/report.xml.bak",
    "c/settings.json",
]


def tree(folder):
    return {
        str(path.relative_to(folder)): (path.read_text(), int(path.stat().st_mtime))
        for path in folder.rglob("*")
        if path.is_file()
    }


for name, relative in [("my build", True), ("vendor", False)]:
    root = scratch({f"{name}/{path}": f"body {n}" for n, path in enumerate(KEPT + SKIPPED)})
    source, target = root / name, root / "up load/today"
    (source / "c/report-empty.xml").touch()
    (source / "c/report-link.xml").symlink_to("../report.xml")
    for n, path in enumerate(KEPT):
        os.utime(source / path, (1_600_000_000 + n,) * 2)
    before = tree(source)
    arguments = [f"{name}/", "up load/today/"] if relative else [source, target]
    expect(
        output("bash", WORKSPACE / "collect.sh", *arguments, cwd=root), "collected 9\n", f"output for {name}"
    )
    expect(tree(target), {path: before[path] for path in KEPT}, "the copies and their times")
    require(all(any(p.iterdir()) for p in target.rglob("*") if p.is_dir()), "an empty folder was made")
    expect(tree(source), before, "the source")

root = scratch({"src/notes.txt": "x"})
expect(output("bash", WORKSPACE / "collect.sh", "src", "out", cwd=root), "collected 0\n", "no reports")
require((root / "out").is_dir(), "the target must be made even without reports")
