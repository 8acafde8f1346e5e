task_id: repair-sqlite-migrations
category: repair
language: en
difficulty: hard
instruction: |
  `python3 migrate.py /tmp/new.db migrations` fails on a new database with "no such table: orders", although production,
  which got these migrations one at a time, is fine. Last month, too, a migration with a typo failed halfway, and after the typo
  was corrected every further attempt ended in "duplicate column name". Repair the tool so that it keeps all the promises
  in README.md. The migration files are correct, and must stay as they are.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [migrations/**]
verify:
  command: python3 /tests/check.py
