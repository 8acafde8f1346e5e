import json

from checklib import expect, fail, read, require

EXPECTED = {
    "root_job": "checkout-3358",
    "root_lock": "account:191",
    "blocked_jobs": [
        "archive-2352",
        "archive-6007",
        "checkout-6571",
        "checkout-8100",
        "checkout-8651",
        "coupon-6933",
        "coupon-8221",
        "coupon-8242",
        "reconcile-5123",
        "refund-3304",
        "restock-3183",
    ],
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
