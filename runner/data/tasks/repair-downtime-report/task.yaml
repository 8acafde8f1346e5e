task_id: repair-downtime-report
category: repair
language: en
difficulty: medium
instruction: |
  Since a second monitor was added, `python3 downtime.py data/events.jsonl 2024-05` ends with
  "TypeError: can't compare offset-naive and offset-aware datetimes". Repair the report. Its figures go into customers'
  service credits, so they must agree with README.md for any month and any event file.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [data/**]
verify:
  command: python3 /tests/check.py
