import json

from checklib import expect, output, scratch


def line(record):
    return json.dumps(record, ensure_ascii=False).encode() + b"\n"


def numbered(*numbers):
    return [{"id": n, "msg": "库存不足"} for n in numbers]


class Site:
    def __init__(self):
        self.folder = scratch()
        self.log = self.folder / "svc.log"
        self.rotations = 0

    def write(self, data):
        with self.log.open("ab") as file:
            file.write(data)

    def add(self, *numbers):
        self.write(b"".join(map(line, numbered(*numbers))))

    def rotate(self):
        for n in range(self.rotations, 0, -1):
            (self.folder / f"svc.log.{n}").rename(self.folder / f"svc.log.{n + 1}")
        self.log.rename(self.folder / "svc.log.1")
        self.rotations += 1

    def ship(self, wanted, what):
        out = self.folder / "out.jsonl"
        before = out.read_bytes() if out.exists() else b""
        printed = output("python3", "ship.py", self.log, self.folder / "state", out)
        after = out.read_bytes() if out.exists() else b""
        expect(after[: len(before)], before, f"{what}: the earlier output")
        expect([json.loads(row) for row in after[len(before) :].split(b"\n")[:-1]], wanted, what)
        expect(printed, f"shipped {len(wanted)}\n", what)


site = Site()
site.add(0)
site.rotate()
site.add(1, 1)
site.write(line(numbered(2)[0])[:-4])
site.ship(numbered(1, 1), "a first run that meets half a character")
site.write(line(numbered(2)[0])[-4:-1])
site.ship([], "a record without its newline")
odd = {"msg": "a\u2028b\x85c", "inner": {"_kept": 1}, "long": "长" * 30000}
site.write(
    b'\r\n\n \n{"bad": "\xff"}\n[1]\nnull\n{"cut\n{"_only": 1}\n{"a":\r1}\n' + line({**odd, "_pid": 4})
)
site.ship([*numbered(2), {}, {"a": 1}, odd], "odd lines")
(site.folder / "out.jsonl").unlink()
site.log.write_bytes(b"")
site.add(3)
site.ship(numbered(3), "a truncation")
site.add(4)
site.write(b'{"id": "unfinished"}')
site.rotate()
site.add(5, 6, 7, 8)
site.ship(numbered(4, 5, 6, 7, 8), "a rotation, with a new file that is longer")
site.add(9)
site.rotate()
site.ship(numbered(9), "a rotation without a new file")
site.ship([], "still no new file")
for n in range(10, 22):
    site.add(n)
    site.rotate()
site.add(22)
site.ship(numbered(*range(10, 23)), "twelve rotations")
site.rotate()
site.add(22)
site.ship(numbered(22), "a new file with the same content")

site = Site()
site.add(0)
site.rotate()
site.ship([], "a first run without a log")
site.add(1)
site.rotate()
site.add(2)
site.ship(numbered(1, 2), "the log appears, and is rotated")
