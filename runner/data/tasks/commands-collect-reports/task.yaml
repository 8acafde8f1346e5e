task_id: commands-collect-reports
category: commands
language: zh
difficulty: easy
instruction: |
  CI 用 `bash collect.sh sample out` 把各模块的测试报告收集到一个目录里再上传。最近发现收集到的报告比实际的少，
  里面还混进了第三方依赖自带的报告。请修正 collect.sh，使它对任意源目录都符合 README.md 的约定。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [sample/**]
verify:
  command: python3 /tests/check.py
