python3 - <<'PY' > answer.json
import collections, csv, glob, json, re
leases = list(csv.DictReader(open("addresses.csv")))
timeouts = collections.defaultdict(list)
for line in sorted(line for path in glob.glob("logs/*") for line in open(path)):
    when, request = line.split()[:2]
    owner = {row["address"]: row["instance"] for row in leases if row["since"] <= when}
    addresses, statuses = (field.split(", ") for field in re.findall('"(.*?)"', line))
    for address, status in zip(addresses, statuses):
        if status == "504":
            timeouts[owner[address]].append(request[3:])
worst = max(timeouts, key=lambda name: len(timeouts[name]))
print(json.dumps({"instance": worst, "timeouts": len(timeouts[worst]), "first_request": timeouts[worst][0]}))
PY
