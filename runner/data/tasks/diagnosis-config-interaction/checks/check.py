from checklib import expect_answer

EXPECTED = {
    "trigger": {"chunk_kb": "256", "pool": "elastic"},
    "affected_now": ["edge-01", "edge-02", "edge-04", "edge-12", "edge-15"],
    "affected_after_reload": ["edge-03", "edge-10", "edge-13", "edge-16"],
}

expect_answer(EXPECTED)
