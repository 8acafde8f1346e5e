task_id: build-template-upgrade
category: build
language: en
difficulty: easy
instruction: |
  Since vendor/minitpl went from 1.4 to 2.1, `python3 build.py content out` crashes. Get the site building again on the
  new version, without touching vendor/ or content/. For any content that README.md allows, the files it writes must be
  byte for byte what they were with 1.4.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [vendor/**, content/**]
verify:
  command: python3 /tests/check.py
