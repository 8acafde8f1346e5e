import json

from checklib import expect, fail, read, require

EXPECTED = {
    "worker": "elm",
    "clock_error_seconds": -23,
    "first_lease": "L610",
    "duplicated_jobs": ["N15486", "N48703", "N73263", "N80567", "N87354"],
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
