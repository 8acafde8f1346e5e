task_id: commands-failing-paths
category: commands
language: en
difficulty: easy
instruction: |
  `bash top_errors.sh logs 3` should list the request paths with the most server errors, but its numbers disagree with
  the load balancer's dashboard: healthy paths show up, and yesterday's outage of /api/pay is missing.
  Correct top_errors.sh so that it does what README.md says, for any such log folder.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [logs/**]
verify:
  command: python3 /tests/check.py
