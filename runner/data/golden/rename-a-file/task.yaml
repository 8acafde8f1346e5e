task_id: rename-a-file
category: golden
language: zh
instruction: 把文件 draft.txt 改名为 final.txt。
initial_snapshot: workspace
verify:
  command: python3 /tests/check.py
