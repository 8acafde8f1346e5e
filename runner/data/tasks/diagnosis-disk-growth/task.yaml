task_id: diagnosis-disk-growth
category: diagnosis
language: en
difficulty: easy
instruction: |
  /srv keeps filling up. We think that one nightly job has stopped cleaning up after itself: for days now it has left
  hundreds of MiB more behind every night. README.md describes the data. Find it, and write answer.json:

  {"directory": "<absolute path that directly holds the piling files, as du prints it>", "job": "<job name>",
   "growth_mib": <integer>}

  growth_mib is how much the files directly in that directory grew from the first snapshot to the last.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [du/**, jobs.ini, README.md]
verify:
  command: python3 /tests/check.py
