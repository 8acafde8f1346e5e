import json
import re
from itertools import product

from checklib import expect, output, require, run, scratch

DAYS, MONTHS, WEEK = range(1, 32), range(1, 13), range(1, 8)
# The schedule; its minutes, hours, days, months and weekdays; whether either kind of day is enough.
SCHEDULES = [
    ("5-50/15 */9 * * *", [5, 20, 35, 50], [0, 9, 18], DAYS, MONTHS, WEEK, False),
    ("1 2 3,20 */5 FRI", [1], [2], [3, 20], [1, 6, 11], [5], True),
    ("0 0 */10 Feb-apr,dec 5-7", [0], [0], [1, 11, 21, 31], [2, 3, 4, 12], [5, 6, 7], False),
    ("0\t0  9 * */3", [0], [0], [9], MONTHS, [7, 3, 6], False),
    ("07 4 1-31 * mon", [7], [4], DAYS, MONTHS, [1], True),
    ("0 0 * * sun-tue", [0], [0], DAYS, MONTHS, [7, 1, 2], False),
    ("@hourly", [0], range(24), DAYS, MONTHS, WEEK, False),
    ("@daily", [0], [0], DAYS, MONTHS, WEEK, False),
    ("@weekly", [0], [0], DAYS, MONTHS, [7], False),
    ("@monthly", [0], [0], [1], MONTHS, WEEK, False),
    ("@yearly", [0], [0], [1], [1], WEEK, False),
]


def command(text):
    return "python3", "cron2jobs.py", scratch({"tab": text}) / "tab"


jobs = json.loads(output(*command("".join(f"{each[0]} work\n" for each in SCHEDULES))))
expect(len(jobs), len(SCHEDULES), "the number of jobs")
for index, (text, minutes, hours, days, months, week, either) in enumerate(SCHEDULES):
    pairs = [p for p in product(DAYS, WEEK) if (any if either else all)([p[0] in days, p[1] in week])]
    wanted = {(*time, *pair) for time in product(minutes, hours, months) for pair in pairs}
    got = set()
    for trigger in jobs[index]["triggers"]:
        got.update(product(*(trigger[key] for key in ("minutes", "hours", "months", "days", "weekdays"))))
    require(got == wanted, f"{text}: wrong at (minute, hour, month, day, weekday) {sorted(got ^ wanted)[:3]}")

TAB = """  # note
@daily a --x=1  "b  c" #tag
A = ' one '
B=x=$A # kept

0 1 * * * date +\\%F %one%50\\%%
A=""
C="mixed'
  @hourly K=v grep '\\d'
"""
expect(
    [[job["command"], job["stdin"], job["env"]] for job in json.loads(output(*command(TAB)))],
    [
        ['a --x=1  "b  c" #tag', "", {}],
        ["date +%F ", "one\n50%\n", {"A": " one ", "B": "x=$A # kept"}],
        ["K=v grep '\\d'", "", {"A": "", "B": "x=$A # kept", "C": "\"mixed'"}],
    ],
    "commands, input and environment",
)
for bad in (
    "60 * * * * x",
    "* * 0 * * x",
    "* 5-2 * * * x",
    "*/0 * * * * x",
    "@reboot x",
    "* * * * *",
    "* * * * 8 x",
):
    done = run(*command(f"# note\n\n@daily fine\n{bad}\n"))
    expect((done.returncode, done.stdout), (2, ""), bad)
    require(re.search(r"line 4\b", done.stderr), f"{bad}: stderr must name line 4")
