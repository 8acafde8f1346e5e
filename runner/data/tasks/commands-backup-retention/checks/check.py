import hashlib
from datetime import datetime

from checklib import WORKSPACE, expect, output, run, scratch

SERIES = {
    "shop": [
        ("20231227T010000", "good"),
        ("20241215T010000", "good held"),
        ("20241216T010000", "corrupt held"),
        ("20241222T230000", "good"),
        ("20241223T000000", "good"),
        ("20241229T010000", "good"),
        ("20241230T010000", "good"),
        ("20241231T010000", "good"),
        ("20250102T010000", "good"),
        ("20250102T090000", "good"),
        ("20250102T180000", "corrupt"),
        ("20250104T010000", "good held"),
        ("20250105T010000", "unsigned"),
        ("20250107T010000", "corrupt"),
    ],
    "shop-eu": [("20220608T080000", "good"), ("20230607T080000", "good"), ("20240605T080000", "good")],
    "-old crm.v2": [
        ("20210101T000000", "unsigned"),
        ("20210103T000000", "good"),
        ("20210104T000000", "good"),
    ],
    ".meta": [("20240301T000000", "good"), ("20240301T000001", "good")],
    "failing": [("20240101T000000", "corrupt"), ("20240201T000000", "unsigned")],
}
FILES = dict.fromkeys(
    [
        "notes.dump",
        "shop-20230230T010000Z.dump",
        "shop-20230101T250000Z.dump",
        "shop-20200101T010000Z.dump.part",
        "shop-20200102T010000Z.dump.sha256",
        "archive/shop-20200103T010000Z.dump",
        "shop-20200104T010000Z.dump/inside",
    ],
    "other",
)
for database, series in SERIES.items():
    for stamp, state in series:
        name = f"{database}-{stamp}Z.dump"
        FILES[name] = name + ("cut" if "corrupt" in state else "")
        if "unsigned" not in state:
            FILES[f"{name}.sha256"] = (
                f"{hashlib.sha256(name.encode()).hexdigest()}  /srv/dumps/current.dump\n"
            )
        if "held" in state:
            FILES[f"{name}.hold"] = ""


def doomed(daily, weekly):
    names = []
    for database, series in SERIES.items():
        good = [stamp for stamp, state in series if "good" in state]
        days = {stamp[:8]: stamp for stamp in good}
        weeks = {datetime.strptime(stamp[:8], "%Y%m%d").isocalendar()[:2]: stamp for stamp in good}
        kept = sorted(days.values(), reverse=True)[:daily] + sorted(weeks.values(), reverse=True)[:weekly]
        names += [
            f"{database}-{stamp}Z.dump"
            for stamp, state in series
            if stamp not in kept and "held" not in state and stamp < max(good, default="")
        ]
    return sorted(names)


def volume():
    folder = scratch({f"new disk/{name}": text for name, text in FILES.items()}) / "new disk"
    (folder / "shop-20200105T010000Z.dump").symlink_to("notes.dump")
    return folder


def tree(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


script, folder = WORKSPACE / "prune.sh", volume()
before = tree(folder)
expect(output("bash", script, "--dry-run", folder, 1, 3).splitlines(), doomed(1, 3), "the dry run")
for arguments in [(folder, 1), (folder, "x", 1), (folder, 1, -1), (folder, "", 1), (folder / "none", 1, 1)]:
    done = run("bash", script, *arguments, cwd=scratch())
    expect((done.returncode, done.stdout), (2, ""), f"the arguments {arguments}")
expect(tree(folder), before, "the volume after a dry run and bad arguments")
for daily, weekly in [(2, 2), (0, 0), (10, 0)]:
    folder, names = volume(), doomed(daily, weekly)
    printed = output("bash", script, folder.name, daily, weekly, cwd=folder.parent)
    expect(printed.splitlines(), names, f"removed with {daily} daily and {weekly} weekly")
    gone = {name + suffix for name in names for suffix in ["", ".sha256"]}
    expect(tree(folder), {name: text for name, text in before.items() if name not in gone}, "what is left")
expect(output("bash", script, scratch(), 1, 1), "", "an empty volume")
