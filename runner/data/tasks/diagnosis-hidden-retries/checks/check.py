from checklib import expect_answer

EXPECTED = {"instance": "cart-m3x", "timeouts": 32, "first_request": "e020f9"}

expect_answer(EXPECTED)
