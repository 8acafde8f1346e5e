import json
import sys
from pathlib import Path

from vendor import verlib


def wanted(text):
    plugins = {}
    for line in text.splitlines():
        words = line.partition("#")[0].split()
        if words:
            plugins.setdefault(words[0], []).extend(words[1:])
    return plugins


def choose(constraints, versions):
    return verlib.best(" ".join(constraints), versions)


def main(listing, index):
    index = json.loads(Path(index).read_text())
    plugins = wanted(Path(listing).read_text())
    chosen = {name: choose(plugins[name], index.get(name, [])) for name in sorted(plugins)}
    missing = [name for name, version in chosen.items() if version is None]
    for name in missing:
        print(f"unresolved: {name}", file=sys.stderr)
    if missing:
        return 3
    for name, version in chosen.items():
        print(f"{name}=={version}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
