task_id: diagnosis-worker-leak
category: diagnosis
language: en
difficulty: medium
instruction: |
  The image workers' memory climbs until the supervisor replaces them. People blame the big TIFF uploads, but nobody has
  checked. README.md describes what was collected. One kind of request, told apart by its operation, input format and
  response status, leaks a fixed amount each time. Find it, and write answer.json:

  {"operation": "<name>", "format": "<name>", "status": <integer>, "leak_mib": <per request, to the nearest integer>,
   "worst_pid": <the process that served the most leaking requests; the lowest pid if several tie>}
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [logs/**, metrics/**, README.md]
verify:
  command: python3 /tests/check.py
