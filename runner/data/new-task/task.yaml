task_id: new-task
category: repair
instruction: |
  mean() in stats.py crashes on an empty list. It should return None for one.
initial_snapshot: workspace  # a folder, a tar.gz, or a URL such as s3://bucket/snapshot.tar.gz
timeout_seconds: 900
limits: {cpu: 1, memory_mb: 1024, network: none}
requires: [python3]
forbidden_paths: [tests/**]
verify:
  command: python3 /tests/check.py
  success_when: exit_code == 0
