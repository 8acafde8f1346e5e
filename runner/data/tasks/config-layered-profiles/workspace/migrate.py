import json
import sys
from pathlib import Path

source, target = map(Path, sys.argv[1:])
target.mkdir(parents=True, exist_ok=True)
for path in sorted(source.glob("*.json")):
    body = json.loads(path.read_text())
    parent = body.pop("extends", None)
    if isinstance(parent, list):
        parent = parent[0]
    patch = {key.rstrip("+!"): value for key, value in body.items() if value != "~unset"}
    (target / path.name).write_text(json.dumps({"parent": parent, "patch": patch}, indent=2) + "\n")
