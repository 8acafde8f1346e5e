import json
import sys

DEFAULTS = {"concurrency": 1, "timeout_ms": 30000, "attempts": 1, "max_bytes": 65536, "fifo": False, "tags": []}

with open(sys.argv[1]) as file:
    settings = json.load(file)
for key, value in settings.items():
    if key not in DEFAULTS:
        sys.exit(f"unknown key: {key}")
    if type(value) is not type(DEFAULTS[key]) and (key, value) != ("timeout_ms", None):
        sys.exit(f"wrong type: {key}")
print(json.dumps({**DEFAULTS, **settings}, indent=2))
