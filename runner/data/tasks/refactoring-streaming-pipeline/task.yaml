task_id: refactoring-streaming-pipeline
category: refactoring
language: en
difficulty: hard
instruction: |
  The meter export loads a whole file into lists, and files have outgrown memory. Refactor it to stream, as "Planned
  structure" in README.md sets out. Everything that users of export() and cli.py can observe must stay as it is, for good
  and bad input alike.
  Run the tests with `python3 -m unittest discover -s tests`; they cover only part of the behaviour.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [tests/**, README.md]
verify:
  command: python3 /tests/check.py
