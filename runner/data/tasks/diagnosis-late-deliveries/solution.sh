python3 - <<'PY' > answer.json
import collections, csv, json
from datetime import datetime
grants = {}
for line in open("logs/queue.log"):
    when, event, lease, *rest = line.split()
    if event == "grant":
        grants[lease] = datetime.fromisoformat(when.replace("Z", "+00:00")).timestamp(), rest[0][4:]
errors, late, delivered = collections.defaultdict(dict), collections.defaultdict(list), collections.Counter()
for host in csv.DictReader(open("hosts.csv")):
    name = host["worker"]
    for line in open(f"logs/workers/{name}.log"):
        day, time, event, lease, *rest = line.split()
        when = datetime.fromisoformat(f"{day}T{time}{host['utc_offset']}").timestamp()
        granted, job = grants[lease]
        if event == "acquired":
            errors[name][lease] = int(when - granted)
        elif rest == ["result=ok"]:
            delivered[job] += 1
            if when - errors[name][lease] >= granted + 60:
                late[name].append(job)
worker, = late
error = list(errors[worker].values())[-1]
print(json.dumps({"worker": worker, "clock_error_seconds": error,
                  "first_lease": next(lease for lease, e in errors[worker].items() if e == error),
                  "duplicated_jobs": [job for job in late[worker] if delivered[job] > 1]}))
PY
