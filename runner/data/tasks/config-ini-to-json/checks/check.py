import json
import shutil

from checklib import WORKSPACE, expect, output, scratch

work = scratch()
shutil.copytree(WORKSPACE, work, dirs_exist_ok=True)
shutil.rmtree(work / "legacy")
BASE = {"store": "", "footer": "", "duplex": True, "copies": 1, "timeout_ms": 30000, "trays": ["main"]}
CASES = [
    ("[printer bare]\n", {"bare": BASE}),
    ("[logging]\nlevel = 3\n", {}),
    (
        "\ufeff[common]\nstore = 0009\nduplex = No\n"
        "[printer 二楼 东]\nFooter = 省 10%;好 ; 备注\ntimeout = 1.001\n"
        "trays = a3 a4,\n  label\ncolour = red\n[ui]\nx = 1\n[printer b]\n"
        "duplex = 1\ncopies = 03\ntimeout = 0\ntrays =\nfooter = 123\n",
        {
            "二楼 东": {
                **BASE,
                "store": "0009",
                "duplex": False,
                "footer": "省 10%;好",
                "timeout_ms": 1001,
                "trays": ["a3", "a4", "label"],
            },
            "b": {**BASE, "store": "0009", "copies": 3, "timeout_ms": None, "trays": [], "footer": "123"},
        },
    ),
]
for text, printers in CASES:
    got = json.loads(output("python3", "migrate.py", scratch({"a.ini": text}) / "a.ini", cwd=work))
    expect(json.dumps(got, sort_keys=True), json.dumps({"printers": printers}, sort_keys=True), text)
