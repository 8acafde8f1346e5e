task_id: diagnosis-late-deliveries
category: diagnosis
language: en
difficulty: hard
instruction: |
  Customers have always had the odd notification twice, but during the period in logs/ it became more frequent. A worker
  must never deliver after its lease has really expired, and we suspect that one began to. README.md explains the protocol.
  Find the worker and what happened to it, and write answer.json:

  {"worker": "<name>",
   "clock_error_seconds": <its clock minus the true time once the fault began, time zone aside; a signed integer>,
   "first_lease": "<the first lease that it acquired with the fault present, harmful or not, such as L1>",
   "duplicated_jobs": ["<every job that was delivered twice because of this fault and no other cause, in any order>"]}
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [logs/**, hosts.csv, README.md]
verify:
  command: python3 /tests/check.py
