import json
import sys

rules = []
for line in open(sys.argv[1]):
    words = [word for word in line.partition("#")[0].split() if word != "quick"]
    if not words or words[0] not in ("pass", "block"):
        continue
    options = dict(zip(words[1::2], words[2::2]))
    ports = [part.split("-") for part in options.get("port", "").split(",") if part]
    rules.append({
        "action": "allow" if words[0] == "pass" else "deny",
        "sources": [options["from"]] if "from" in options else [],
        "protocols": [options["proto"]] if "proto" in options else [],
        "ports": [[int(part[0]), int(part[-1])] for part in ports],
    })
print(json.dumps({"rules": rules}, indent=2))
