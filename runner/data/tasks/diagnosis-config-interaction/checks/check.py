import json

from checklib import expect, fail, read, require

EXPECTED = {
    "trigger": {"chunk_kb": "256", "pool": "elastic"},
    "affected_now": ["edge-01", "edge-02", "edge-04", "edge-12", "edge-15"],
    "affected_after_reload": ["edge-03", "edge-10", "edge-13", "edge-16"],
}

try:
    answer = json.loads(read("answer.json"))
except ValueError as error:
    fail(f"answer.json is not JSON: {error}")
require(isinstance(answer, dict), "answer.json must hold an object")
for key, wanted in EXPECTED.items():
    got = answer.get(key)
    if isinstance(got, list):
        got = sorted(got, key=str)
    expect(got, wanted, key)
