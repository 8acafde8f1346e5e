import json
import sys
from pathlib import Path


def layers(folder, name, seen, trail=()):
    if name in trail:
        raise ValueError(f"cycle at {name}")
    if name in seen:
        return
    body = json.loads(Path(folder, name + ".json").read_text())
    parents = body.pop("extends", [])
    for parent in [parents] if isinstance(parents, str) else parents:
        yield from layers(folder, parent, seen, (*trail, name))
    seen.add(name)
    yield body


def merge(base, layer):
    result = dict(base)
    for key, value in layer.items():
        if key.endswith("+"):
            have = result.get(key[:-1]) or []
            result[key[:-1]] = have + [item for item in value if item not in have]
        elif key.endswith("!"):
            result[key[:-1]] = value
        elif value == "~unset":
            result.pop(key, None)
        elif isinstance(value, dict):
            result[key] = merge(result[key] if isinstance(result.get(key), dict) else {}, value)
        else:
            result[key] = value
    return result


def load(folder, name):
    result = {}
    for layer in layers(folder, name, set()):
        result = merge(result, layer)
    return result


if __name__ == "__main__":
    print(json.dumps(load(*sys.argv[1:]), indent=2, sort_keys=True))
