task_id: config-layered-profiles
category: config
language: zh
difficulty: hard
instruction: |
  部署平台的环境配置要从 v1 迁到 v2。`python3 migrate.py profiles 输出目录` 能跑完，可是用 v2 加载出来的配置和 v1 的对不上：
  有的列表少了内容，有的配置项消失了，本该删掉的却还在。请修好 migrate.py，使它对任意一组 v1 配置都满足 MIGRATION.md 的全部要求。
  两种格式的含义以 v1/loader.py 和 v2/loader.py 为准。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [v1/**, v2/**, profiles/**, MIGRATION.md]
verify:
  command: python3 /tests/check.py
