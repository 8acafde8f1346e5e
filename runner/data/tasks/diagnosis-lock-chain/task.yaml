task_id: diagnosis-lock-chain
category: diagnosis
language: zh
difficulty: medium
instruction: |
  凌晨下单大面积卡住，其中任务 checkout-8651 到日志结束时还在等锁。值班同事想杀掉开得最久的那个事务，但没把握是不是它。
  数据说明见 README.md。请以日志结束时的状态为准，找出卡住 checkout-8651 的源头，也就是自己没有在等锁、却直接或间接挡住了它的那个任务。
  把结论写到 answer.json：

  {"root_job": "<源头任务名>", "root_lock": "<源头持有的、正被别人等待的锁，如 orders:7>",
   "blocked_jobs": ["<此刻被源头直接或间接挡住的全部任务，顺序不限>"]}
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [logs/**, README.md]
verify:
  command: python3 /tests/check.py
