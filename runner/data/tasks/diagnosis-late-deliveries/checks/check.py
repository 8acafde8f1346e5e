from checklib import expect_answer

EXPECTED = {
    "worker": "elm",
    "clock_error_seconds": -23,
    "first_lease": "L610",
    "duplicated_jobs": ["N15486", "N48703", "N73263", "N80567", "N87354"],
}

expect_answer(EXPECTED)
