import json
import sys
from pathlib import Path


def apply(base, patch):
    if not isinstance(patch, dict):
        return patch
    if "$literal" in patch:
        return patch["$literal"]
    result = dict(base) if isinstance(base, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = apply(result.get(key), value)
    return result


def load(folder, name):
    body = json.loads(Path(folder, name + ".json").read_text())
    assert set(body) == {"parent", "patch"}, name
    return apply({} if body["parent"] is None else load(folder, body["parent"]), body["patch"])


if __name__ == "__main__":
    print(json.dumps(load(*sys.argv[1:]), indent=2, sort_keys=True))
