task_id: config-ini-to-json
category: config
language: zh
difficulty: easy
instruction: |
  我们正在把打印服务的配置从 INI 迁到 JSON。试点门店反馈，用 `python3 migrate.py 旧文件.ini` 转出来的配置行为不对：
  关掉的双面打印又开了，门店编号也变了，还有的文件一转就报错。请修好 migrate.py，让旧程序能读的任何配置都能按 MIGRATION.md 正确转换。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [legacy/**, samples/**, MIGRATION.md]
verify:
  command: python3 /tests/check.py
