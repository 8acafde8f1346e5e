import shutil
import struct

from checklib import WORKSPACE, evaluate, expect, output, scratch


def text(value):
    return struct.pack(">H", len(value.encode())) + value.encode()


work = scratch()
shutil.copytree(WORKSPACE, work, dirs_exist_ok=True)
shutil.rmtree(work / "gen", ignore_errors=True)
with (work / "schema/meter.wire").open("a") as schema:
    schema.write("\nmessage Probe\n  level u8\n")
output("make", cwd=work)
output("make", "test", cwd=work)

cases = [
    ("Ping", {"sequence": 250}, b"\xfa"),
    ("Probe", {"level": 3}, b"\x03"),
    ("Rename", {"label": "三号楼" * 40, "site": ""}, text("三号楼" * 40) + text("")),
]
for number, phase in enumerate("ABC", 1):
    fields = {"meter": 2**32 - 9, "phase": phase, "millivolts": 2**31 + 5, "watts": -70000, "celsius": -12}
    cases.append(("Reading", fields, struct.pack(">IBIih", 2**32 - 9, number, 2**31 + 5, -70000, -12)))
for cause, number in {"OVERLOAD": 1, "TAMPER": 2, "OUTAGE": 16, "LOW_BATTERY": 17, "CLOCK_DRIFT": 18}.items():
    fields = {"meter": 2**31 + 1, "cause": cause, "note": "开盖", "repeats": 65000}
    cases.append(
        ("Alarm", fields, struct.pack(">IB", 2**31 + 1, number) + text("开盖") + struct.pack(">H", 65000))
    )

CODE = """
import gateway
def load(name, data):
    try:
        return gateway.from_wire(name, data)
    except ValueError:
        return "ValueError"
result = [[gateway.to_wire(n, f).hex(), load(n, d), load(n, d[:-1]), load(n, d + b"x")] for n, f, d in cases]
"""
results = evaluate(f"cases = {cases!r}\n{CODE}", cwd=work)
expect(len(results), len(cases), "the number of results")
for index, (name, fields, data) in enumerate(cases):
    expect(
        results[index],
        [data.hex(), fields, "ValueError", "ValueError"],
        f"{name}: encoded, decoded, short, long",
    )
