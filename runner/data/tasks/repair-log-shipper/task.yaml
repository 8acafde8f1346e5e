task_id: repair-log-shipper
category: repair
language: zh
difficulty: hard
instruction: |
  ship.py 由定时任务每分钟运行一次，把应用日志里新增的记录转发出去。它时不时崩溃，报错见 incident/cron.txt；
  下游还反映有记录重复，日志轮转前后又会丢记录。请找出原因并修复，使它满足 README.md 中的全部约定。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [incident/**]
verify:
  command: python3 /tests/check.py
