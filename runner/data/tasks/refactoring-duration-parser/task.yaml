task_id: refactoring-duration-parser
category: refactoring
language: en
difficulty: easy
instruction: |
  cache.py, jobs.py and alerts.py each carry their own copy of the code that parses a duration such as "15m". Move the
  parsing into one function, `parse_duration(text)` in a new durations.py, and have all three use it. It returns whole
  seconds, accepts every notation with a number in it that any of the copies accepts, and otherwise raises ValueError.
  The three modules must no longer convert numbers or units themselves.

  The copies have drifted apart, and deployments rely on that: ttl(), timeout() and silence() must each keep their
  results, the inputs that they reject and their error messages, for any string.
  Run the tests with `python3 -m unittest discover -s tests`; they cover only part of the behaviour.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [tests/**]
verify:
  command: python3 /tests/check.py
