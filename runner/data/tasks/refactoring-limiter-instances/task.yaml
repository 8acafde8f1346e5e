task_id: refactoring-limiter-instances
category: refactoring
language: en
difficulty: medium
instruction: |
  We need several rate limiters in one process, and want to test them without sleeping, but the `throttle` package keeps
  all its state in modules. Introduce a class, importable as `from throttle import Limiter`:

  Limiter(limit=3, window=10, clock=None), with the methods allow, retry_after, exempt, configure, stats and reset, which
  behave like today's functions of those names. `clock` is a function that returns seconds, by default time.monotonic.
  Instances share nothing, and one that is given a clock reads no other.

  The package's functions stay, with unchanged behaviour, as thin wrappers round one instance, `throttle.default`. No
  `global` statement or other module-level state may remain. gateway.py must behave as before; you may edit it.
  Run the tests with `python3 -m unittest discover -s tests`; they cover only part of the behaviour.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [tests/**]
verify:
  command: python3 /tests/check.py
