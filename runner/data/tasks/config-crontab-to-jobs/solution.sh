cat > cron2jobs.py <<'EOF'
import json
import re
import sys

MONTHS = dict(zip("jan feb mar apr may jun jul aug sep oct nov dec".split(), range(1, 13)))
WEEK = dict(zip("sun mon tue wed thu fri sat".split(), range(7)))
FIELDS = [("minutes", 0, 59, {}), ("hours", 0, 23, {}), ("days", 1, 31, {}), ("months", 1, 12, MONTHS), ("weekdays", 0, 7, WEEK)]
MACROS = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *"}


def expand(field, low, high, names):
    values = set()
    for part in field.lower().split(","):
        span, _, step = part.partition("/")
        ends = [low, high] if span == "*" else [int(names.get(end, end)) for end in span.split("-")]
        if not low <= ends[0] <= ends[-1] <= high:
            raise ValueError(f"bad range {part}")
        values.update(range(ends[0], ends[-1] + 1, int(step or 1)))
    return sorted(values)


def job(line, env):
    *words, command = re.sub(r"^@\S+", lambda m: MACROS[m[0]], line).split(None, 5)
    if len(words) != 5:
        raise ValueError("no command")
    trigger = {key: expand(word, *rest) for word, (key, *rest) in zip(words, FIELDS)}
    trigger["weekdays"] = sorted({day or 7 for day in trigger["weekdays"]})
    triggers = [trigger]
    if "*" not in (words[2][0], words[4][0]):
        triggers = [{**trigger, "days": list(range(1, 32))}, {**trigger, "weekdays": list(range(1, 8))}]
    command, *lines = [part.replace("\\%", "%") for part in re.split(r"(?<!\\)%", command)]
    return {"command": command, "stdin": "\n".join(lines), "env": dict(env), "triggers": triggers}


jobs, env = [], {}
for number, line in enumerate(open(sys.argv[1]), 1):
    line = line.rstrip("\n").lstrip()
    setting = re.fullmatch(r"(\w+)\s*=\s*(.*?)\s*", line)
    if setting:
        env[setting[1]] = re.sub(r"""^(["'])(.*)\1$""", r"\2", setting[2])
    elif line and not line.startswith("#"):
        try:
            jobs.append(job(line, env))
        except (KeyError, ValueError) as error:
            print(f"line {number}: {error}", file=sys.stderr)
            sys.exit(2)
print(json.dumps(jobs))
EOF
