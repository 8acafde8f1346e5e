from checklib import expect_answer

EXPECTED = {"directory": "/srv/ledger/out", "job": "export-rates", "growth_mib": 3794}

expect_answer(EXPECTED)
