cat > migrate.py <<'EOF'
import json
import sys
from pathlib import Path

from v1.loader import load


def same(a, b):
    return json.dumps(a, sort_keys=True) == json.dumps(b, sort_keys=True)


def diff(old, new):
    if new is None or (isinstance(new, dict) and "$literal" in new):
        return {"$literal": new}
    if not isinstance(new, dict):
        return new
    old = old if isinstance(old, dict) else {}
    patch = {key: None for key in old if key not in new}
    for key, value in new.items():
        if key not in old or not same(old[key], value):
            patch[key] = diff(old.get(key), value)
    return patch


source, target = map(Path, sys.argv[1:])
try:
    loaded = {path.stem: load(source, path.stem) for path in source.glob("*.json")}
except (OSError, ValueError) as error:
    print(error, file=sys.stderr)
    sys.exit(2)
target.mkdir(parents=True, exist_ok=True)
for name, settings in loaded.items():
    parents = json.loads((source / f"{name}.json").read_text()).get("extends") or [None]
    parent = parents if isinstance(parents, str) else parents[0]
    body = {"parent": parent, "patch": diff(loaded.get(parent), settings)}
    (target / f"{name}.json").write_text(json.dumps(body, indent=2) + "\n")
EOF
