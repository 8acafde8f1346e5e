import json
import random
from datetime import datetime, timedelta, timezone

from checklib import expect, output, scratch

rng = random.Random(11)
ORIGIN = datetime.fromisoformat("2023-11-20T00:00:00+00:00")
STEP = timedelta(seconds=3601)
SLOTS = 2600


def spell(time):
    return rng.choice(
        [
            int(time.timestamp()),
            time.strftime("%Y-%m-%dT%H:%M:%SZ"),
            (time + timedelta(hours=8)).strftime("%Y-%m-%d %H:%M:%S"),
            time.astimezone(timezone(timedelta(minutes=rng.choice([-420, 330])))).isoformat(),
        ]
    )


reports = {
    ("calm", "a"): {300: "up"},
    ("dead", "a"): {5: "down", 400: "down"},
    ("dead", "b"): {500: "up"},
    ("late", "a"): {2550: "down", 2560: "up"},
    ("relay", "a"): {300: "down", 310: "up"},
    ("relay", "b"): {310: "down", 380: "up"},
}
for service in ["auth", "billing", "queue"]:
    for monitor in "abc":
        reports[service, monitor] = {
            n: rng.choice(["down", "up", "up"]) for n in rng.sample(range(SLOTS), 25)
        }

lines, down = [""], {}
for (service, monitor), states in reports.items():
    state = "up"
    slots = down.setdefault(service, set())
    for n in range(SLOTS):
        if n in states:
            state = states[n]
            at = spell(ORIGIN + n * STEP)
            lines.append(json.dumps({"service": service, "monitor": monitor, "state": state, "at": at}))
        if state == "down":
            slots.add(n)
rng.shuffle(lines)
path = scratch({"events.jsonl": "\n".join(lines) + "\n"}) / "events.jsonl"

MONTHS = ["2023-10", "2023-11", "2023-12", "2024-01", "2024-02", "2024-03"]
for index, month in enumerate(MONTHS[:-1]):
    following = MONTHS[index + 1]
    start, end = (datetime.fromisoformat(f"{text}-01T00:00:00+00:00") - ORIGIN for text in (month, following))
    wanted = []
    for service, slots in sorted(down.items()):
        overlaps = (min((n + 1) * STEP, end) - max(n * STEP, start) for n in slots)
        wanted.append(f"{service} {sum(max(0, int(part.total_seconds())) for part in overlaps)}")
    expect(output("python3", "downtime.py", path, month).splitlines(), wanted, month)
