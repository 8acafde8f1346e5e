import json
import sys

root = {}
for line in open(sys.argv[1], encoding="utf-8"):
    line = line.partition("#")[0].strip()
    if "=" not in line:
        continue
    key, value = [part.strip() for part in line.split("=")[:2]]
    value = int(value) if value.isdigit() else {"true": True, "false": False}.get(value, value)
    *parents, last = key.split(".")
    node = root
    for name in parents:
        if not isinstance(node.get(name), dict):
            node[name] = {}
        node = node[name]
    if last.endswith("]"):
        node.setdefault(last.partition("[")[0], []).append(value)
    else:
        node[last] = value
print(json.dumps(root, ensure_ascii=False, indent=2))
