import json
from collections import namedtuple

from .times import parse_time

Event = namedtuple("Event", "at service monitor state")


def load(path):
    with open(path, encoding="utf-8") as file:
        rows = [json.loads(line) for line in file if line.strip()]
    return sorted(Event(parse_time(row["at"]), row["service"], row["monitor"], row["state"]) for row in rows)
