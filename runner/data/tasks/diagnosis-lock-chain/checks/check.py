from checklib import expect_answer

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

expect_answer(EXPECTED)
