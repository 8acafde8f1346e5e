task_id: config-properties-nesting
category: config
language: zh
difficulty: medium
instruction: |
  各服务的 .properties 配置要迁成嵌套的 JSON，转换命令是 `python3 convert.py 文件`。目前转出来的配置上线后问题不断：
  列表顺序乱了，有的值被截断，环境变量占位符不生效，个别文件还悄悄丢了配置项。
  请修好 convert.py，使它对 docs/old-format.md 允许的任何输入，都给出 docs/new-format.md 规定的结果。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [docs/**, samples/**]
verify:
  command: python3 /tests/check.py
