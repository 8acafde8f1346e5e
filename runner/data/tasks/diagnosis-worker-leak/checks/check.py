from checklib import expect_answer

EXPECTED = {"operation": "watermark", "format": "webp", "status": 422, "leak_mib": 3, "worst_pid": 4129}

expect_answer(EXPECTED)
