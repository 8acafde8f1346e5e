import json
import sys

FIELDS = [("minutes", 0, 59), ("hours", 0, 23), ("days", 1, 31), ("months", 1, 12), ("weekdays", 0, 6)]


def expand(field, low, high):
    values = []
    for part in field.split(","):
        span, _, step = part.partition("/")
        first, _, last = span.partition("-")
        first, last = (low, high) if span == "*" else (int(first), int(last or first))
        values += [n for n in range(first, last + 1) if n % int(step or 1) == 0]
    return values


jobs, env = [], {}
for line in open(sys.argv[1]):
    line = line.partition("#")[0].strip()
    if "=" in line:
        name, value = line.split("=", 1)
        env[name] = value
    elif line:
        words = line.split()
        trigger = {key: expand(word, low, high) for word, (key, low, high) in zip(words, FIELDS)}
        jobs.append({"command": " ".join(words[5:]), "stdin": "", "env": env, "triggers": [trigger]})
print(json.dumps(jobs))
