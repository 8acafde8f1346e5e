task_id: config-queue-units
category: config
language: en
difficulty: easy
instruction: |
  queued 2 reads JSON, not the old .conf files. Someone began the move: conf/mail.json exists and loads, but in staging
  that queue doesn't behave as it used to, and the other queues have no file yet. Finish it, so that conf/ has one
  NAME.json for each queue that version 1 ran, and for no other, and each queue behaves exactly as it did.
  See UPGRADING.md. `python3 queued/show.py conf/NAME.json` prints the settings that version 2 will use.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [queued/**, old/**, UPGRADING.md]
verify:
  command: python3 /tests/check.py
