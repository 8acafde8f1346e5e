import random
from collections import Counter

from checklib import expect, output, scratch

SKUS = ["A-1", "A-10", "A-100", "A", "AB", "007", "7", "1E3", "1000", "Z-9", "K2", "M-5"]
rng = random.Random(3)


def spelled(sku):
    return rng.choice([sku, sku.lower(), f" {sku} "])


def check(moves, scans, columns=("shelf", "sku", "qty"), newline="\n", end=""):
    ledger = "sku\tname\ttype\tqty\n"
    book, real = Counter(), Counter()
    for sku, kind, qty in moves:
        ledger += f"{spelled(sku)}\t{rng.choice(['', '螺母', 'hex IN 4, long'])}\t{kind}\t{qty}\n"
        book[sku] += {"IN": qty, "OUT": -qty, "VOID": 0}[kind]
    rows = [",".join(columns)]
    for shelf, sku, qty in scans:
        if rng.random() < 0.2:
            rows.append("")
        row = {"shelf": shelf, "sku": spelled(sku), "qty": f"{qty:03}"}
        rows.append(",".join(row[column] for column in columns))
    for (_, sku), qty in {(shelf, sku): qty for shelf, sku, qty in scans}.items():
        real[sku] += qty
    order = sorted({*book, *real}, key=lambda sku: (-abs(real[sku] - book[sku]), sku))
    wanted = [f"{s},{book[s]},{real[s]},{real[s] - book[s]}\n" for s in order if real[s] != book[s]]
    files = {"the ledger.tsv": ledger, "the count.csv": newline.join(rows) + end}
    folder = scratch(files)
    expect(
        output("bash", "reconcile.sh", *(folder / name for name in files)), "".join(wanted), f"for {files}"
    )
    expect({name: (folder / name).read_bytes().decode() for name in files}, files, "the inputs")


for columns, newline, end in [
    (("shelf", "sku", "qty"), "\n", "\n"),
    (("qty", "shelf", "sku"), "\r\n", "\r\n"),
    (("sku", "qty", "shelf"), "\r\n", ""),
]:
    moves = [
        (rng.choice(SKUS[:-2]), rng.choice(["IN", "IN", "OUT", "VOID"]), rng.randrange(60)) for _ in range(40)
    ]
    scans = [(rng.choice(["S1", "S2", "S11"]), rng.choice(SKUS[2:]), rng.randrange(40)) for _ in range(40)]
    check(moves, scans, columns, newline, end)
check([], [("S1", sku, 8) for sku in SKUS])
check([("Q", "OUT", 4), ("P", "IN", 4), ("R", "IN", 0)], [], end="\n")
check([("Q", "IN", 19), ("V", "VOID", 2)], [("S1", "Q", 30), ("S2", "Q", 10), ("S1", "Q", 9)])
