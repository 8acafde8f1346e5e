import json

from checklib import expect, fail, read, require

EXPECTED = {"directory": "/srv/ledger/out", "job": "export-rates", "growth_mib": 3794}

try:
    answer = json.loads(read("answer.json"))
except ValueError as error:
    fail(f"answer.json is not JSON: {error}")
require(isinstance(answer, dict), "answer.json must hold an object")
for key, wanted in EXPECTED.items():
    got = answer.get(key)
    expect(got, wanted, key)
