python3 - <<'PY' > answer.json
import configparser, glob, json, os
days = []
for path in sorted(glob.glob("du/*.txt")):
    total = {line.split()[1]: int(line.split()[0]) for line in open(path)}
    days.append({p: n - sum(m for q, m in total.items() if os.path.dirname(q) == p) for p, n in total.items()})
directory = max(days[0], key=lambda p: min(b[p] - a[p] for a, b in zip(days[-6:], days[-5:])))
jobs = configparser.ConfigParser()
jobs.read("jobs.ini")
job, = [n for n in jobs.sections() if jobs[n].getboolean("enabled")
        and os.path.normpath(os.path.join(jobs[n]["workdir"], jobs[n]["output"])) == directory]
print(json.dumps({"directory": directory, "job": job, "growth_mib": (days[-1][directory] - days[0][directory]) // 1024}))
PY
