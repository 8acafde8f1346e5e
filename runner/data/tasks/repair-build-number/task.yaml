task_id: repair-build-number
category: repair
language: en
difficulty: easy
instruction: |
  The nightly job stopped at `bash next_build.sh artifacts web`, with:

      0008: value too great for base (error token is "0008")

  Repair it so that it behaves as README.md says. The job runs for other products too, and one team says that it has been
  handed a number that was already taken.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [artifacts/**]
verify:
  command: python3 /tests/check.py
