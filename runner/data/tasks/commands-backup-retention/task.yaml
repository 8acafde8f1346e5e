task_id: commands-backup-retention
category: commands
language: en
difficulty: hard
instruction: |
  After the backup volume was copied to a new disk, prune.sh stopped removing anything. Before that, it once removed the
  only good backup of a database whose dumps had been failing for a week. Rework prune.sh so that it implements
  RETENTION.md. backups/ is a sample of the volume: leave it as it is, and try things on a copy.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [backups/**]
verify:
  command: python3 /tests/check.py
