task_id: fix-a-typo
category: golden
language: en
instruction: The script greet.sh has the typo ehco where it should say echo. Correct it.
initial_snapshot: workspace
verify:
  command: python3 /tests/check.py
