python3 - <<'EOF'
import json
from pathlib import Path


def amount(text, units):
    return int(text[:-1]) * units[text[-1]] if text[-1] in units else int(text)


for path in Path("old").glob("*.conf"):
    old, tags = {"workers": "4", "timeout": "60", "retries": "2", "max_size": "1m"}, []
    for line in (Path("old/site.defaults").read_text() + path.read_text()).splitlines():
        words = line.partition("#")[0].split()
        if words and words[0] == "tag":
            tags.append(words[1])
        elif words:
            old[words[0]] = words[1]
    if old.get("enabled") != "no":
        new = {
            "concurrency": int(old["workers"]),
            "timeout_ms": amount(old["timeout"], {"m": 60}) * 1000 or None,
            "attempts": int(old["retries"]) + 1,
            "max_bytes": amount(old["max_size"], {"k": 2**10, "m": 2**20}),
            "fifo": old.get("unordered") != "yes",
            "tags": tags,
        }
        Path("conf", path.stem + ".json").write_text(json.dumps(new, indent=2) + "\n")
EOF
