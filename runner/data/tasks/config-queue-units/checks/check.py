import json

from checklib import WORKSPACE, expect, output

SITE = {
    "concurrency": 4,
    "timeout_ms": 60000,
    "attempts": 5,
    "max_bytes": 262144,
    "fifo": True,
    "tags": ["eu"],
}
QUEUES = {
    "billing": {"timeout_ms": 120000, "max_bytes": 900},
    "mail": {"concurrency": 8, "timeout_ms": 45000, "tags": ["eu", "outbound"]},
    "reports": {
        "concurrency": 2,
        "timeout_ms": None,
        "attempts": 1,
        "max_bytes": 12 * 2**20,
        "tags": ["eu", "batch", "2024"],
    },
    "thumbnails": {"concurrency": 12, "fifo": False},
}
expect(sorted(path.stem for path in (WORKSPACE / "conf").glob("*.json")), sorted(QUEUES), "the queues")
for name, own in QUEUES.items():
    expect(json.loads(output("python3", "-I", "queued/show.py", f"conf/{name}.json")), {**SITE, **own}, name)
