"""Hidden from the agent. It runs at /tests, in a fresh sandbox, on the final workspace."""

from checklib import evaluate, expect

expect(evaluate("from stats import mean; result = [mean([1, 2]), mean([])]"), [1.5, None], "mean")
