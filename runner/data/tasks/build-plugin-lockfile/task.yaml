task_id: build-plugin-lockfile
category: build
language: en
difficulty: medium
instruction: |
  `make` has failed to produce plugins.lock since we upgraded vendor/verlib from 0.9 to 2.0. Make the lock step work on
  the new version. Other teams run lock.py on their own plugin lists and indexes, which won't be rewritten, so for any
  such input it must choose the same versions and report the same failures as it did with 0.9 (see README.md).
  Leave vendor/, plugins.txt and index.json as they are.
initial_snapshot: workspace
requires: [python3, make]
forbidden_paths: [vendor/**, plugins.txt, index.json]
verify:
  command: python3 /tests/check.py
