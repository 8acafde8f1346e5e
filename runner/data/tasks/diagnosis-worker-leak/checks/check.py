import json

from checklib import expect, fail, read, require

EXPECTED = {"operation": "watermark", "format": "webp", "status": 422, "leak_mib": 3, "worst_pid": 4129}

try:
    answer = json.loads(read("answer.json"))
except ValueError as error:
    fail(f"answer.json is not JSON: {error}")
require(isinstance(answer, dict), "answer.json must hold an object")
for key, wanted in EXPECTED.items():
    got = answer.get(key)
    expect(got, wanted, key)
