python3 - <<'PY' > answer.json
import collections, csv, json
starts = [line.split() for line in open("logs/supervisor.log") if "started" in line]
served = collections.defaultdict(list)
for line in open("logs/requests.log"):
    when, slot, *kind, _ = line.split()
    pid = [s[3][4:] for s in starts if s[1] == slot and s[0] <= when][-1]
    served[pid].append((when, tuple(kind)))
last, windows = {}, []
for row in csv.DictReader(open("metrics/rss.csv")):
    before, last[row["pid"]] = last.get(row["pid"]), row
    if before:
        kinds = collections.Counter(k for t, k in served[row["pid"]] if before["time"] < t <= row["time"])
        windows.append((kinds, int(row["rss_kib"]) - int(before["rss_kib"])))

def slope(kind):
    return sum(c[kind] * d for c, d in windows) / sum(c[kind] ** 2 for c, d in windows)

kind = min({k for c, _ in windows for k in c}, key=lambda k: (lambda s: sum((d - s * c[k]) ** 2 for c, d in windows))(slope(k)))
pid = min(served, key=lambda p: (-sum(k == kind for _, k in served[p]), int(p)))
print(json.dumps({"operation": kind[0], "format": kind[1], "status": int(kind[2]),
                  "leak_mib": round(slope(kind) / 1024), "worst_pid": int(pid)}))
PY
