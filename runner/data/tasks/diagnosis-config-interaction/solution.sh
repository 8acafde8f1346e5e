python3 - <<'PY' > answer.json
import collections, csv, itertools, json
from datetime import datetime, timedelta
groups = {row["node"]: row["group"] for row in csv.DictReader(open("config/nodes.csv"))}
layers = collections.defaultdict(dict)
layers["global"] = dict(line.strip().split("=") for line in open("config/initial.conf"))

def wanted(node):
    return {**layers["global"], **layers["group:" + groups[node]], **layers["node:" + node]}

live = {node: wanted(node) for node in groups}
outages = [datetime.fromisoformat(line.split()[0]) for line in open("logs/upstream.log")]
events = [line.split() for name in ("changes", "reloads") for line in open(f"logs/{name}.log")]
events += [[t, node, "window", n, bad] for t, node, n, bad in list(csv.reader(open("metrics/downloads.csv")))[1:]]
windows = []
for when, subject, event, *rest in sorted(events):
    if event == "set":
        layers[subject].update([rest[0].split("=")])
    elif event == "unset":
        del layers[subject][rest[0]]
    elif event == "reload" and rest == ["ok"]:
        live[subject] = wanted(subject)
    elif event == "window":
        start = datetime.fromisoformat(when)
        if not any(start <= t < start + timedelta(minutes=10) for t in outages):
            windows.append((set(live[subject].items()), int(rest[1]) / int(rest[0]) > 0.01))
pairs = itertools.combinations(set().union(*(c for c, _ in windows)), 2)
pair = min(map(set, pairs), key=lambda p: sum((p <= c) != bad for c, bad in windows))
now = [node for node in groups if pair <= set(live[node].items())]
later = [node for node in groups if pair <= set(wanted(node).items()) and node not in now]
print(json.dumps({"trigger": dict(pair), "affected_now": now, "affected_after_reload": later}))
PY
