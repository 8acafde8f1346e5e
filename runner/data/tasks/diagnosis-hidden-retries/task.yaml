task_id: diagnosis-hidden-retries
category: diagnosis
language: zh
difficulty: easy
instruction: |
  今天上午有用户反馈购物车时不时要卡三秒多，可监控上的错误率没什么变化。怀疑是某一个后端实例出了问题。
  数据说明见 README.md。请找出这个实例，把结论写到 answer.json：

  {"instance": "<实例名>", "timeouts": <全部日志里发往该实例的尝试一共超时了多少次，整数>,
   "first_request": "<第一个在该实例上超时的请求的 id>"}
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [logs/**, addresses.csv, README.md]
verify:
  command: python3 /tests/check.py
