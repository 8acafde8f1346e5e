task_id: diagnosis-config-interaction
category: diagnosis
language: zh
difficulty: hard
instruction: |
  边缘节点的下载失败率时高时低，出问题的节点还不固定。当天改过很多配置，却找不到哪一项能单独解释它，
  怀疑是两个配置项的特定取值同时生效才会触发。配置的生效规则和数据说明见 README.md。请查明原因，写到 answer.json：

  {"trigger": {"<配置项>": "<取值，字符串>", "<另一个配置项>": "<取值，字符串>"},
   "affected_now": ["<数据结束时正带着这个组合运行的节点>"],
   "affected_after_reload": ["<数据结束时没有带着这个组合、但只要再成功重载一次就会带上的节点>"]}

  列表顺序不限。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [config/**, logs/**, metrics/**, README.md]
verify:
  command: python3 /tests/check.py
